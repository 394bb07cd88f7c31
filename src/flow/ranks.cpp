#include "flow/ranks.hpp"

#include "base/environment.hpp"
#include "core/shared_library.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace cleat::detail {

/// The binary interface of Open MPI 3 to 5, whose handles are the addresses of exported objects.
struct Ranks::OpenMpi {
    SharedLibrary library{"libmpi.so.40"};
    void* world = library.symbol("ompi_mpi_comm_world");
    void* byte = library.symbol("ompi_mpi_byte");

    template <typename... Arguments>
    int try_call(const char* name, Arguments... arguments) const {
        return library.function<int(Arguments...)>(name)(arguments...);
    }

    template <typename... Arguments>
    void call(const char* name, Arguments... arguments) const {
        if (const int status = try_call(name, arguments...); status != 0) {
            throw Error{fmt::format("{} failed with MPI status {}", name, status)};
        }
    }
};

Ranks::Ranks() {
    if (base::environment("OMPI_COMM_WORLD_SIZE").value_or("1") == "1") {
        if (base::environment("PMI_SIZE").value_or("1") != "1") {
            throw Error{"this is one of several processes started by MPICH or Slurm, and cleat works with Open MPI only",
                        "start it with Open MPI's mpirun (Debian: openmpi-bin)"};
        }
        return;
    }
    mpi_ = std::make_unique<const OpenMpi>();
    if (mpi_->world == nullptr) {
        throw Error{"started under mpirun, but cannot load Open MPI: " + mpi_->library.failure(),
                    "install Open MPI 3 or later (Debian: openmpi-bin), or add its lib folder to LD_LIBRARY_PATH"};
    }
    constexpr int only_this_thread_calls = 1; // MPI_THREAD_FUNNELED
    int provided = 0;
    mpi_->call("MPI_Init_thread", static_cast<int*>(nullptr), static_cast<char***>(nullptr), only_this_thread_calls, &provided);
    mpi_->call("MPI_Comm_rank", mpi_->world, &own_);
    mpi_->call("MPI_Comm_size", mpi_->world, &count_);
}

Ranks::~Ranks() {
    if (mpi_) {
        mpi_->try_call("MPI_Finalize");
    }
}

Ranks::Share Ranks::share_of(std::uint64_t total) const {
    const std::uint64_t each = total / count();
    const std::uint64_t longer = total % count();
    return {own() * each + std::min(own(), longer), each + (own() < longer ? 1 : 0)};
}

void Ranks::exchange_bytes(const void* own, void* all, int size) const {
    if (mpi_) {
        mpi_->call("MPI_Allgather", own, size, mpi_->byte, all, size, mpi_->byte, mpi_->world);
    }
}

} // namespace cleat::detail
