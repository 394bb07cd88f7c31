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
            throw Error{"this is one of several processes started by MPICH or Slurm, and cleat works with "
                        "Open MPI only",
                        "start it with Open MPI's mpirun (Debian: openmpi-bin)"};
        }
        return;
    }
    mpi_ = std::make_unique<const OpenMpi>();
    if (mpi_->world == nullptr) {
        throw Error{
            "started under mpirun, but cannot load Open MPI: " + mpi_->library.failure(),
            "install Open MPI 3 or later (Debian: openmpi-bin), or add its lib folder to LD_LIBRARY_PATH"};
    }
    constexpr int only_this_thread_calls = 1; // MPI_THREAD_FUNNELED
    int provided = 0;
    mpi_->call("MPI_Init_thread", static_cast<int*>(nullptr), static_cast<char***>(nullptr),
               only_this_thread_calls, &provided);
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

std::vector<std::vector<std::byte>> Ranks::exchange_parts(std::span<const std::byte> own) const {
    // Rounds of equal sizes keep every count within the int that MPI takes.
    constexpr std::size_t round_size = 4 << 20;
    const std::vector<std::size_t> sizes = exchange(own.size());
    const std::size_t longest = std::ranges::max(sizes);
    std::vector<std::vector<std::byte>> parts(count());
    std::vector<std::byte> padded{own.begin(), own.end()};
    padded.resize(longest);
    for (std::size_t done = 0; done < longest; done += round_size) {
        const std::size_t size = std::min(round_size, longest - done);
        std::vector<std::byte> all(count() * size);
        std::copy_n(&padded[done], size, all.begin());
        exchange_bytes(&padded[done], all.data(), static_cast<int>(size));
        for (std::size_t rank = 0; rank < count(); ++rank) {
            const std::span<const std::byte> received{&all[rank * size], size};
            parts[rank].insert(parts[rank].end(), received.begin(), received.end());
            parts[rank].resize(std::min(parts[rank].size(), sizes[rank]));
        }
    }
    return parts;
}

void Ranks::exchange_bytes(const void* own, void* all, int size) const {
    if (mpi_) {
        mpi_->call("MPI_Allgather", own, size, mpi_->byte, all, size, mpi_->byte, mpi_->world);
    }
}

} // namespace cleat::detail
