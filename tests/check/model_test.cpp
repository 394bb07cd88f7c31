// The model's data structures, against plain ones that are obviously right.
#include "check/model/ordering.hpp"
#include "check/model/ranges.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace cleat::check {
namespace {

using Bytes = std::bitset<512>;

Bytes bytes_in(Range range) {
    return (~Bytes{} << range.begin) & ~(~Bytes{} << range.end);
}

Bytes bytes_in(const Extent& extent) {
    Bytes bytes;
    for (std::uint64_t slice = 0; slice < extent.slices; ++slice) {
        for (std::uint64_t row = 0; row < extent.rows; ++row) {
            bytes |= bytes_in(Range{0, extent.width})
                     << (extent.offset + slice * extent.slice_pitch + row * extent.row_pitch);
        }
    }
    return bytes;
}

Extent random_extent(std::mt19937& random) {
    Extent extent{.offset = random() % 200,
                  .width = 1 + random() % 12,
                  .rows = 1 + random() % 4,
                  .slices = 1 + random() % 3};
    extent.row_pitch = extent.width + random() % 8;
    extent.slice_pitch = extent.row_pitch * (extent.rows + random() % 2);
    return extent;
}

/// Random commands on two in-order and two out-of-order queues, with the full relation "waits for".
class RandomCommands {
public:
    static constexpr std::size_t count = 60;

    void add(std::mt19937& random) {
        const std::size_t queue = random() % queues_.size();
        const bool out_of_order = queue >= 2;
        QueueOrder::Waits waits{.for_all_earlier = random() % 12 == 0, .holds_back_later = random() % 8 == 0};
        std::bitset<count> before;
        for (std::size_t earlier = 0; earlier < stamps.size(); ++earlier) {
            const bool is_listed = random() % 25 == 0;
            if (is_listed) {
                waits.events.push_back(stamps[earlier]);
            }
            if (is_listed || (queue_of_[earlier] == queue &&
                              (!out_of_order || waits.for_all_earlier || is_barrier_[earlier]))) {
                before |= waits_for[earlier];
            }
        }
        is_barrier_[stamps.size()] = waits.holds_back_later;
        queue_of_.push_back(queue);
        waits_for.push_back(before.set(stamps.size()));
        stamps.push_back(queues_[queue].append(lanes_, waits, out_of_order));
    }

    std::vector<Stamp> stamps;
    std::vector<std::bitset<count>> waits_for; ///< each also for itself

private:
    Lanes lanes_;
    std::array<QueueOrder, 4> queues_;
    std::vector<std::size_t> queue_of_;
    std::bitset<count> is_barrier_;
};

} // namespace

TEST(RangeSet, AgreesWithASetOfBytes) {
    std::mt19937 random{1};
    RangeSet set;
    Bytes expected;
    for (int turn = 0; turn < 3000; ++turn) {
        const Extent changed = random_extent(random);
        if (turn % 3 == 0) {
            set.remove(changed.hull());
            expected &= ~bytes_in(changed.hull());
        } else {
            set.add(changed);
            expected |= bytes_in(changed);
        }
        const Extent asked = random_extent(random);
        Bytes gaps;
        for (const Range gap : set.gaps(asked)) {
            gaps |= bytes_in(gap);
        }
        ASSERT_EQ(gaps, bytes_in(asked) & ~expected);
        ASSERT_EQ(asked.overlaps(changed), (bytes_in(asked) & bytes_in(changed)).any());
    }
}

TEST(Extent, EndsAtTheLastAddressWhereItWouldOverflow) {
    EXPECT_EQ((Extent{8, UINT64_MAX - 3}.hull().end), UINT64_MAX);
}

TEST(QueueOrder, AgreesWithTheFullRelation) {
    std::mt19937 random{2};
    for (int run = 0; run < 100; ++run) {
        RandomCommands commands;
        std::bitset<RandomCommands::count> complete;
        for (std::size_t last = 0; last < RandomCommands::count; ++last) {
            commands.add(random);
            for (std::size_t other = 0; other < last; ++other) {
                ASSERT_EQ(are_concurrent(commands.stamps[other], commands.stamps[last]),
                          !complete[other] && !commands.waits_for[last][other]);
            }
            if (const std::size_t awaited = random() % (last + 1); random() % 5 == 0) {
                commands.stamps[awaited].complete();
                complete |= commands.waits_for[awaited];
            }
        }
    }
}

} // namespace cleat::check
