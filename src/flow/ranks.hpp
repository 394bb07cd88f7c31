// The processes of an MPI job.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace cleat::detail {

/// Under `mpirun -n N` with N above 1, loads Open MPI and joins the job until this object ends. Otherwise
/// there is one rank, and MPI need not be installed.
class Ranks {
public:
    Ranks();
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    ~Ranks();

    std::uint64_t own() const { return static_cast<std::uint64_t>(own_); }
    std::uint64_t count() const { return static_cast<std::uint64_t>(count_); }

    struct Share {
        std::uint64_t first;
        std::uint64_t count;
    };

    /// This rank's part of [0, total). The parts differ in size by one at most.
    Share share_of(std::uint64_t total) const;

    /// Gives every rank the values of all, in their order. Every rank has to call it.
    template <typename T>
    requires std::is_trivially_copyable_v<T> std::vector<T> exchange(const T& value)
    const {
        std::vector<T> values(count(), value);
        exchange_bytes(&value, values.data(), sizeof value);
        return values;
    }

    /// The same for bytes, of which each rank may have another number.
    std::vector<std::vector<std::byte>> exchange_parts(std::span<const std::byte> own) const;

private:
    struct OpenMpi;

    void exchange_bytes(const void* own, void* all, int size) const;

    std::unique_ptr<const OpenMpi> mpi_;
    int own_ = 0;
    int count_ = 1;
};

} // namespace cleat::detail
