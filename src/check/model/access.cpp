#include "check/model/access.hpp"

#include <algorithm>

namespace cleat::check {

bool are_in_conflict(const Access& first, const Access& second) {
    using Reach = Access::Reach;
    const bool both_are_kernels = first.reach != Reach::exactly && second.reach != Reach::exactly;
    if (both_are_kernels ? !first.surely_writes && !second.surely_writes : !first.writes && !second.writes) {
        return false;
    }
    if (first.reach == Reach::somewhere) {
        return second.reach != Reach::somewhere && second.extent.contains(first.extent);
    }
    return second.reach == Reach::somewhere ? first.extent.contains(second.extent)
                                            : first.extent.overlaps(second.extent);
}

void PendingAccesses::add(const Access& access) {
    std::erase_if(accesses_, [&](const Access& earlier) {
        const bool is_repeated = earlier.stamp.tick.lane == access.stamp.tick.lane &&
                                 earlier.extent == access.extent && earlier.reach == access.reach &&
                                 earlier.actor.data() == access.actor.data() &&
                                 earlier.writes == access.writes;
        return is_repeated || earlier.stamp.is_complete();
    });
    constexpr std::ptrdiff_t most_kept = 256;
    if (std::ssize(accesses_) == most_kept) {
        dropped_ = access.stamp.tick;
        accesses_.erase(accesses_.begin(), accesses_.begin() + most_kept / 2);
    }
    accesses_.push_back(access);
}

} // namespace cleat::check
