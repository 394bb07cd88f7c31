#include "core/memory.hpp"

#include "base/status.hpp"
#include "base/units.hpp"
#include "core/access.hpp"
#include "core/queue_state.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::detail {
namespace {

/// Two sizes that would look the same when rounded are given to the byte.
std::string size_beside(std::uint64_t size, std::uint64_t other) {
    const std::string rounded = base::format_bytes(size);
    return size != other && rounded == base::format_bytes(other) ? base::counted(size, "byte") : rounded;
}

[[noreturn]] void refuse_allocation(std::string_view size, const Device& device, std::string_view reason,
                                    cl_int status = CL_SUCCESS) {
    throw Error{fmt::format("cannot allocate {} on '{}': {}", size, device.info().name, reason),
                "use cleat::Stream to process the data in pieces", status};
}

std::string describe_usage(const ContextState& context, std::uint64_t in_use) {
    const std::uint64_t limit = context.account()->limit;
    return fmt::format("{} {}, of which {} in use",
                       limit < context.device().info().memory ? "the memory limit is" : "its memory is",
                       base::format_bytes(limit), base::format_bytes(in_use));
}

/// Drivers allocate lazily and some accept any size, so the limits are checked here. Forcing the
/// allocation with clEnqueueMigrateMemObjects is no option: from several threads, it hangs NVIDIA's driver.
void charge_account(const ContextState& context, std::uint64_t count, std::size_t element_size) {
    const Device& device = context.device();
    const std::uint64_t most = device.info().max_buffer;
    if (count > most / element_size) {
        const bool overflows = count > UINT64_MAX / element_size;
        const std::uint64_t size = count * element_size;
        refuse_allocation(overflows
                              ? fmt::format("{} elements of {} bytes", base::with_commas(count), element_size)
                              : size_beside(size, most),
                          device, "one buffer may hold at most " + size_beside(most, size));
    }
    MemoryAccount& account = *context.account();
    const std::uint64_t size = count * element_size;
    std::uint64_t in_use = account.in_use;
    do {
        if (size > account.limit - in_use) {
            refuse_allocation(base::format_bytes(size), device, describe_usage(context, in_use));
        }
    } while (!account.in_use.compare_exchange_weak(in_use, in_use + size));
}

std::shared_ptr<Memory> allocate_memory(const Queue& queue, std::uint64_t count, std::size_t element_size) {
    if (count == 0) {
        return nullptr;
    }
    const ContextState& context = Access::state(queue.context());
    if (count > largest_allocation(queue.context()) / element_size) {
        Access::state(queue).drop_spares();
    }
    charge_account(context, count, element_size);
    const std::uint64_t size = count * element_size;
    cl_int status = CL_SUCCESS;
    Owned<cl_mem> handle{
        driver().clCreateBuffer(context.native(), CL_MEM_READ_WRITE, size, nullptr, &status)};
    auto memory = std::make_shared<Memory>(std::move(handle), context.native(), size, context.account());
    if (status != CL_SUCCESS) {
        memory.reset();
        refuse_allocation(base::format_bytes(size), context.device(),
                          fmt::format("the driver answers {}; {} by this context",
                                      base::describe_status(status),
                                      describe_usage(context, context.account()->in_use)),
                          status);
    }
    Access::state(queue).note_allocation(size);
    return memory;
}

std::shared_ptr<Memory> adopt_memory(cl_mem native) {
    Owned<cl_mem> handle = retain(driver().clRetainMemObject, native);
    const auto get_info = driver().clGetMemObjectInfo;
    return std::make_shared<Memory>(std::move(handle), query<cl_context>(get_info, native, CL_MEM_CONTEXT),
                                    query<std::size_t>(get_info, native, CL_MEM_SIZE));
}

} // namespace

Memory::~Memory() {
    if (account_) {
        account_->in_use -= size_;
    }
}

std::string_view Memory::obstacle(cl_context context, Use use) const {
    if (context != context_) {
        return "belongs to another context; make the second queue from the first one's context()";
    }
    if (writing_mappings_ > 0 || (use == Use::write && reading_mappings_ > 0)) {
        return "is mapped; let its Mapping end first";
    }
    return {};
}

Region::Region(std::shared_ptr<Memory> memory)
    : memory_{std::move(memory)}, size_{memory_ ? memory_->size() : 0} {}

Region::Region(const Queue& queue, std::uint64_t count, std::size_t element_size)
    : Region{allocate_memory(queue, count, element_size)} {}

Region::Region(const Queue& queue, cl_mem native, std::size_t element_size) : Region{adopt_memory(native)} {
    require_usable(queue, *this, Use::read, "adopt");
    require_whole_elements(element_size);
}

Region Region::slice(std::uint64_t first, std::uint64_t count, std::size_t element_size) const {
    const std::uint64_t available = size() / element_size;
    if (first > available || count > available - first) {
        throw Error{fmt::format("cannot take {} from index {} of a view that has {}",
                                base::counted(count, "element"), base::with_commas(first),
                                base::with_commas(available))};
    }
    Region part = *this;
    part.offset_ += first * element_size;
    part.size_ = count * element_size;
    return part;
}

Region Region::whole() const {
    return Region{memory_};
}

void Region::require_whole_elements(std::size_t element_size) const {
    if (offset() % element_size != 0 || size() % element_size != 0) {
        throw Error{fmt::format("{} from byte {} of a buffer are not whole elements of {} bytes",
                                base::counted(size(), "byte"), base::with_commas(offset()), element_size)};
    }
}

cl_mem Region::native() const {
    return memory_ ? memory_->native() : nullptr;
}

void require_usable(const Queue& queue, const Region& region, Use use, std::string_view action) {
    if (!region.memory()) {
        return;
    }
    if (const std::string_view obstacle = region.memory()->obstacle(queue.context().native(), use);
        !obstacle.empty()) {
        throw Error{fmt::format("cannot {} a buffer that {}", action, obstacle)};
    }
}

Region borrow(const Queue& queue, std::span<const std::byte> bytes, Use use) {
    const cl_mem_flags flags =
        CL_MEM_USE_HOST_PTR | (use == Use::read ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE);
    cl_context context = queue.context().native();
    Owned<cl_mem> handle = create("share host memory with the device", driver().clCreateBuffer, context,
                                  flags, bytes.size(), const_cast<std::byte*>(bytes.data()));
    return Region{std::make_shared<Memory>(std::move(handle), context, bytes.size())};
}

std::uint64_t largest_allocation(const Context& context) {
    return std::min(context.device().info().max_buffer, context.memory_limit() - context.memory_in_use());
}

} // namespace cleat::detail
