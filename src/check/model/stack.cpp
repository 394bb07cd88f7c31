#include "check/model/stack.hpp"

#include "check/model/python_stack.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <map>
#include <memory>
#include <mutex>
#include <pthread.h>
#include <unwind.h>

namespace cleat::check {
namespace {

constexpr std::size_t deepest_stack = 24;

/// An unwound stack, with the places on the machine stack that held its return addresses. While these hold
/// the same addresses, it is the same stack.
struct Unwound {
    std::uintptr_t caller = 0;
    const void* depth = nullptr;
    std::size_t count = 0;
    std::array<std::uintptr_t, deepest_stack> addresses{};
    std::array<const std::uintptr_t*, deepest_stack> slots{};
    const Stack* stack = nullptr;

    bool is_current() const {
        return std::equal(
            addresses.begin(), addresses.begin() + count, slots.begin(),
            [](std::uintptr_t address, const std::uintptr_t* slot) { return *slot == address; });
    }
};

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* destination) {
    auto& unwound = *static_cast<Unwound*>(destination);
    const std::uintptr_t address = _Unwind_GetIP(context);
    if (address != 0 && (unwound.count > 0 || address == unwound.caller)) {
        unwound.addresses[unwound.count] = address;
        unwound.slots[unwound.count] = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context)) - 1;
        ++unwound.count;
    }
    return unwound.count < deepest_stack ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/// The one Stack for each key.
class StackTable {
public:
    template <typename Describe>
    const Stack* intern(const std::vector<std::uintptr_t>& key, Describe describe) {
        std::unique_lock lock{mutex_};
        if (const auto known = stacks_.find(key); known != stacks_.end()) {
            return &known->second;
        }
        lock.unlock();
        Stack stack = describe();
        lock.lock();
        return &stacks_.try_emplace(key, std::move(stack)).first->second;
    }

    static StackTable& instance() {
        static StackTable* const table = [] {
            const auto unlock = [] { instance().mutex_.unlock(); };
            pthread_atfork([] { instance().mutex_.lock(); }, unlock, unlock);
            return new StackTable; // global destructors of the program still make calls
        }();
        return *table;
    }

private:
    std::mutex mutex_;
    std::map<std::vector<std::uintptr_t>, Stack> stacks_;
};

/// A thread's recent stacks, in sets by caller and depth.
struct StackCache {
    static constexpr std::size_t set_count = 32;
    static constexpr std::size_t ways = 8;

    std::array<std::array<Unwound, ways>, set_count> sets;

    /// Not a thread_local object, which would be destroyed before the program's global destructors run.
    static StackCache& of_this_thread() {
        static const pthread_key_t key = [] {
            pthread_key_t created{};
            pthread_key_create(&created, [](void* cache) { delete static_cast<StackCache*>(cache); });
            return created;
        }();
        void* cache = pthread_getspecific(key);
        if (cache == nullptr) {
            cache = new StackCache;
            pthread_setspecific(key, cache);
        }
        return *static_cast<StackCache*>(cache);
    }
};

const Stack* native_stack(const void* caller) {
    const auto address_of_caller = reinterpret_cast<std::uintptr_t>(caller);
    const void* depth = __builtin_frame_address(0);
    StackCache& cache = StackCache::of_this_thread();
    auto& set =
        cache
            .sets[(address_of_caller ^ reinterpret_cast<std::uintptr_t>(depth) / 16) % StackCache::set_count];
    for (const Unwound& known : set) {
        if (known.caller == address_of_caller && known.depth == depth && known.is_current()) {
            return known.stack;
        }
    }

    Unwound now{address_of_caller, depth};
    _Unwind_Backtrace(add_frame, &now);
    std::vector<std::uintptr_t> addresses{now.addresses.begin(), now.addresses.begin() + now.count};
    addresses.resize(std::max<std::size_t>(now.count, 1), now.caller);
    now.stack = StackTable::instance().intern(addresses, [&] {
        Stack stack;
        for (const std::uintptr_t address : addresses) {
            stack.frames.push_back(frame_at(reinterpret_cast<const void*>(address)));
        }
        return stack;
    });
    if (now.is_current()) { // it is not where a processor keeps return addresses elsewhere
        std::shift_right(set.begin(), set.end(), 1);
        set.front() = now;
    }
    return now.stack;
}

} // namespace

Frame frame_at(const void* return_address) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(return_address) - 1; // within the call
    dl_find_object found{};
    if (_dl_find_object(reinterpret_cast<void*>(address), &found) != 0) { // unlike dladdr, it takes no lock
        return {.offset = address};
    }
    const link_map& module = *found.dlfo_link_map;
    std::error_code deleted;
    const char* name = module.l_name[0] != '\0' ? module.l_name : "/proc/self/exe";
    const std::string path = std::filesystem::canonical(name, deleted).string();
    return {.module = deleted ? name : path, .offset = address - module.l_addr};
}

const Stack* capture_stack(const void* caller) {
    const Stack* native = native_stack(caller);
    std::vector<Frame> frames = python_stack(*native);
    if (frames.empty()) {
        return native;
    }
    std::vector<std::uintptr_t> key{reinterpret_cast<std::uintptr_t>(native)};
    for (const Frame& frame : frames) {
        key.insert(key.end(), {std::hash<std::string>{}(frame.file), frame.line});
    }
    return StackTable::instance().intern(key, [&] {
        const auto interpreter = std::ranges::find_if(native->frames, [&](const Frame& frame) {
            return frame.module != native->frames.front().module;
        });
        frames.insert(frames.begin(), native->frames.begin(), interpreter);
        return Stack{std::move(frames)};
    });
}

} // namespace cleat::check
