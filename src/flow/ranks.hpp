// The processes of an MPI job.
#pragma once

#include <cleat/error.hpp>

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace cleat::detail {

/// Under `mpirun -n N` with N above 1, loads Open MPI and joins the job until this object ends. Otherwise
/// there is one rank, and MPI need not be installed. Throws under a launcher of several processes that it
/// cannot join.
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

    /// Calls `job` on every rank. If it throws on one, the others leave it at their next exchange, and rank 0
    /// throws that failure. True on rank 0, which is to report the result.
    bool run_together(const std::function<void()>& job) const;

    // Every rank has to make the same calls of the functions below, within run_together().

    using Bytes = std::vector<std::byte>;

    /// Gives every rank the bytes of all, in their order. Each rank may have another number of them.
    std::vector<Bytes> exchange_parts(std::span<const std::byte> own) const;

    /// The same for one value of each rank.
    template <typename T>
    std::vector<T> exchange(const T& value) const {
        static_assert(std::is_trivially_copyable_v<T>);
        std::vector<T> values;
        for (const Bytes& part : exchange_parts(std::as_bytes(std::span{&value, 1}))) {
            std::memcpy(&values.emplace_back(), part.data(), sizeof value);
        }
        return values;
    }

    /// Throws unless all ranks describe an input in the same words. With one rank, `describe` is not called.
    void require_same_input(std::string_view name, const std::function<std::string()>& describe) const;

private:
    struct OpenMpi;
    enum class Step : std::uint8_t;

    std::vector<Bytes> take_step(Step step, std::span<const std::byte> own,
                                 ErrorKind failure = ErrorKind::usage) const;
    void exchange_bytes(const void* own, void* all, std::size_t size) const;

    std::unique_ptr<const OpenMpi> mpi_;
    int own_ = 0;
    int count_ = 1;
};

} // namespace cleat::detail
