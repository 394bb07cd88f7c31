// Keeps track of the program's heap blocks, in front of whichever allocator it uses.
#include "block_table.hpp"
#include "preload.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>

namespace cleat::check {
namespace {

/// An empty table is all zeros. A constructor would run after the first allocations, and touch every page.
BlockTable& blocks() {
    alignas(BlockTable) static std::byte zeros[sizeof(BlockTable)];
    return *reinterpret_cast<BlockTable*>(zeros);
}

/// A sanitizer's allocator cannot tell a block's size while it starts up.
bool is_tracking = false;

[[gnu::constructor]] void start_tracking() {
    is_tracking = true;
}

/// The definitions that ours hide.
struct Allocator {
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CLEAT_HIDDEN(name)                                                                                   \
    decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find_symbol(RTLD_NEXT, #name))
    // NOLINTEND(bugprone-macro-parentheses)
    CLEAT_HIDDEN(malloc);
    CLEAT_HIDDEN(calloc);
    CLEAT_HIDDEN(aligned_alloc);
    CLEAT_HIDDEN(memalign);
    CLEAT_HIDDEN(posix_memalign);
    CLEAT_HIDDEN(realloc);
    CLEAT_HIDDEN(free);
    CLEAT_HIDDEN(malloc_usable_size);
    CLEAT_HIDDEN(munmap);
#undef CLEAT_HIDDEN
};

/// All are looked up at the process's first allocation, before it has threads. A later dlsym could call free
/// for an earlier one's message, and would clear what dlerror() has to say.
const Allocator& next() {
    static const Allocator allocator;
    return allocator;
}

std::size_t capacity_of(void* block) {
    return is_tracking ? next().malloc_usable_size(block) : 0;
}

void* track(void* block, std::size_t size, const void* caller) {
    if (block != nullptr && is_tracking && !inside) {
        blocks().add({to_word(block), size, caller}, capacity_of(block));
    }
    return block;
}

[[gnu::noinline]] bool checker_allows_free(const void* start, std::size_t size, const void* caller) {
    const CheckerServices* checker = running_checker();
    if (size == 0 || checker == nullptr || inside) {
        return true;
    }
    const InsideScope scope;
    const int error_before = errno;
    const bool allowed = checker->may_free(to_word(start), size, caller);
    errno = error_before;
    return allowed;
}

void free_block(void* block, const void* caller) {
    const std::size_t capacity = capacity_of(block);
    const std::size_t watched_size = inside ? 0 : blocks().watched_size(to_word(block), capacity);
    if (watched_size == 0 || checker_allows_free(block, watched_size, caller)) {
        blocks().remove(to_word(block), capacity);
        next().free(block);
    }
}

void* resize_block(void* block, std::size_t size, const void* caller) {
    const std::size_t capacity = capacity_of(block);
    const std::size_t watched_size = blocks().watched_size(to_word(block), capacity);
    if (!checker_allows_free(block, watched_size, caller)) {
        void* copy = track(next().malloc(size), size, caller);
        return copy != nullptr ? std::memcpy(copy, block, std::min(size, watched_size)) : nullptr;
    }
    const HeapBlock before = blocks().remove(to_word(block), capacity);
    void* resized = next().realloc(block, size);
    if (resized == nullptr && size != 0 && before.start != 0) {
        blocks().add(before, capacity);
    }
    return track(resized, size, caller);
}

} // namespace

HeapBlock watch_block(std::uintptr_t address) {
    return blocks().watch(address);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

CLEAT_EXPORT void* malloc(std::size_t size) noexcept {
    return track(next().malloc(size), size, __builtin_return_address(0));
}

CLEAT_EXPORT void* calloc(std::size_t count, std::size_t size) noexcept {
    return track(next().calloc(count, size), count * size, __builtin_return_address(0));
}

CLEAT_EXPORT void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return track(next().aligned_alloc(alignment, size), size, __builtin_return_address(0));
}

CLEAT_EXPORT void* memalign(std::size_t alignment, std::size_t size) noexcept {
    return track(next().memalign(alignment, size), size, __builtin_return_address(0));
}

CLEAT_EXPORT int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
    const int status = next().posix_memalign(block, alignment, size);
    if (status == 0) {
        track(*block, size, __builtin_return_address(0));
    }
    return status;
}

CLEAT_EXPORT void* realloc(void* block, std::size_t size) noexcept {
    const void* caller = __builtin_return_address(0);
    return block != nullptr ? resize_block(block, size, caller)
                            : track(next().realloc(nullptr, size), size, caller);
}

CLEAT_EXPORT void free(void* block) noexcept {
    if (block != nullptr) {
        free_block(block, __builtin_return_address(0));
    }
}

CLEAT_EXPORT int munmap(void* start, std::size_t size) noexcept {
    return checker_allows_free(start, size, __builtin_return_address(0)) ? next().munmap(start, size) : 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace cleat::check
