#pragma once

#include "core/context_state.hpp"

#include <cleat/buffer.hpp>

#include <atomic>
#include <functional>
#include <span>

namespace cleat::detail {

enum class Use { read, write };

/// One cl_mem, shared by the regions in it.
class Memory {
public:
    /// `account`, if any, has been charged `size` bytes, which go back to it at the end.
    Memory(Owned<cl_mem> handle, cl_context context, std::uint64_t size,
           std::shared_ptr<MemoryAccount> account = {})
        : handle_{std::move(handle)}, context_{context}, size_{size}, account_{std::move(account)} {}
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory();

    cl_mem native() const { return handle_.get(); }
    std::uint64_t size() const { return size_; }

    /// Why a queue of `context` may not use this memory now, as the end of a sentence about it; empty if it
    /// may.
    std::string_view obstacle(cl_context context, Use use) const;

    /// The number of live mappings that read, or that write.
    std::atomic<int>& mappings(Use use) { return use == Use::write ? writing_mappings_ : reading_mappings_; }
    bool is_mapped() const { return reading_mappings_ > 0 || writing_mappings_ > 0; }

    /// Until a command has used it, the driver may not have allocated it.
    bool is_unused() const { return is_unused_.load(std::memory_order_relaxed); }
    void note_use() { is_unused_ = false; }

    /// Whether kernels reach it in the host's memory, so that mapping it copies nothing.
    bool lies_on_host() const { return lies_on_host_; }
    void note_on_host() { lies_on_host_ = true; }

private:
    Owned<cl_mem> handle_;
    cl_context context_;
    std::uint64_t size_;
    std::shared_ptr<MemoryAccount> account_;
    bool lies_on_host_ = false;
    std::atomic<bool> is_unused_{true};
    std::atomic<int> reading_mappings_{0};
    std::atomic<int> writing_mappings_{0};
};

/// A new buffer or image, counted against the context's limits before it is created.
std::shared_ptr<Memory> allocate_counted(const Queue& queue, std::uint64_t count, std::size_t element_size,
                                         const std::function<cl_mem(cl_int* status)>& create_handle);

/// Throws unless `queue` may use the region now. `action` completes "cannot ...".
void require_usable(const Queue& queue, const Region& region, Use use, std::string_view action);

/// Reads some bytes, as many as the region has, and throws no fault of an earlier kernel. That is for an
/// algorithm that must not stop halfway.
void fetch_bytes(const Queue& queue, const Region& source, std::span<std::byte> bytes);

/// A buffer for a kernel's few results. NVIDIA's driver can put it in the host's memory, which spares a
/// transfer of 2 to 10 µs.
Region allocate_for_host(const Queue& queue, std::uint64_t size);

/// Host memory as a buffer, with no copy on a device that shares the host's memory. The caller keeps the
/// bytes alive until the queue has finished with them, and maps the region to see what kernels wrote.
Region borrow(const Queue& queue, std::span<const std::byte> bytes, Use use);

/// All bytes of a caller's buffer, for the length of one algorithm. Throws, naming its `parameter`, if that
/// is no buffer of the queue's context, or if its flags forbid the use. Algorithms also read their outputs.
Region borrow(const Queue& queue, cl_mem native, Use use, std::string_view algorithm,
              std::string_view parameter);

/// The bytes that one more buffer could hold.
std::uint64_t largest_allocation(const Context& context);

} // namespace cleat::detail
