#include "algorithms/sum/summation.hpp"
#include "core/library_programs.hpp"
#include "core/memory.hpp"
#include "counting.cl.hpp"
#include "totals/total.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::totals {
namespace {

/// One device's buffer of consecutive doubles.
class IotaSummation {
public:
    IotaSummation(const Queue& queue, std::uint64_t most)
        : queue_{queue}, is_cpu_{queue.device().info().kind == DeviceKind::cpu}, run_{is_cpu_ ? 256U : 1U},
          summation_{queue, std::array{detail::Operand{detail::ElementType::float64}}},
          count_from_{detail::library_kernel(
              queue, kernels::counting,
              fmt::format("-DRUN={}{}", run_, queue.device().info().has_doubles ? " -DHAS_DOUBLES" : ""),
              "count_from")} {
        summation_.prepare();
        // On a CPU, a buffer that stays in the cache is much faster.
        const std::uint64_t bytes =
            is_cpu_ ? std::uint64_t{queue.device().info().compute_units} << 22 : 256 << 20;
        // The sum needs some memory too.
        const std::uint64_t room =
            std::min(bytes, detail::largest_allocation(queue.context()) / 2) / sizeof(double);
        doubles_ = {queue, std::max<std::uint64_t>(1, std::min(most, room))};
    }

    detail::ExactSum operator()(std::uint64_t first, std::uint64_t count) const {
        detail::ExactSum sum;
        for (std::uint64_t done = 0; done < count; done += doubles_.size()) {
            const View<std::uint64_t> piece = doubles_.slice(0, std::min(doubles_.size(), count - done));
            const std::size_t group = std::min<std::size_t>(is_cpu_ ? 16 : 256, count_from_.max_group_size());
            const Grid grid = Grid{(piece.size() + run_ - 1) / run_}.in_groups_of(group).rounded_up();
            queue_.run(count_from_, grid, piece, piece.size(), first + done);
            sum += summation_(std::array{detail::region_of(piece)});
        }
        return sum;
    }

private:
    Queue queue_;
    bool is_cpu_;
    std::uint64_t run_;
    detail::Summation summation_;
    Kernel count_from_;
    Buffer<std::uint64_t> doubles_;
};

} // namespace

Total sum_iota(std::uint64_t count, const Setting& setting) {
    setting.ranks.require_same_input("--iota", [&] { return std::to_string(count); });
    const detail::Ranks::Share share = setting.ranks.share_of(count);
    Total total{.count = share.count};
    std::mutex adding;
    const auto prepare = [&](const Queue& queue) -> Team::Work {
        return [&, summation = std::make_shared<IotaSummation>(queue, share.count)](std::uint64_t first,
                                                                                    std::uint64_t size) {
            const detail::ExactSum part = (*summation)(share.first + first + 1, size);
            const std::scoped_lock lock{adding};
            total.sum += part;
        };
    };
    const Team team = setting.make_team();
    total.shares =
        name_shares(team, team.split(share.count, prepare, {.grain = 1 << 18, .progress = setting.progress}));
    return total;
}

} // namespace cleat::totals
