#include "apps/ants/colony.hpp"

#include "apps/ants/groups.hpp"
#include "colony.cl.hpp"
#include "io/hash.hpp"

#include <algorithm>

namespace cleat::ants {
namespace {

constexpr std::uint64_t census_part_count = 16'384;

template <typename T>
std::string_view bytes_in(const Mapping<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

} // namespace

Decay Decay::of(const World& world, const ColonyOptions& options) {
    const std::size_t longest_trail = 2 * (world.width() + world.height());
    const auto fading = static_cast<std::uint16_t>(std::max<std::size_t>(2, full_scent / longest_trail));
    // If a trail evaporated as fast as marks fade, its old end, at the source, would not be the stronger one.
    return {.evaporation = static_cast<std::uint16_t>(fading / 2),
            .fading = options.pheromones ? fading : std::uint16_t{full_scent}};
}

std::vector<Ant> hatch(const World& world, std::uint32_t count, std::mt19937_64& random) {
    const std::vector<std::size_t> homes = world.nest_cells();
    if (homes.empty()) {
        throw Error{"the world has no nest",
                    "paint one in red; food is green, walls are black, and the rest is white"};
    }
    const auto middle_of = [](std::size_t cell) {
        return static_cast<int>((2 * cell + 1) << (cell_bits - 1));
    };
    std::vector<Ant> ants(count);
    for (Ant& ant : ants) {
        const std::size_t home = homes[random() % homes.size()];
        ant = {.x = middle_of(home % world.stride()),
               .y = middle_of(home / world.stride()),
               .heading = static_cast<std::uint16_t>(random()),
               .speed = static_cast<std::uint8_t>(slowest + random() % (fastest - slowest + 1)),
               .target = to_food};
    }
    return ants;
}

Colony::Colony(const Queue& queue, const World& world, const ColonyOptions& options)
    : queue_{queue}, size_{static_cast<std::int32_t>(world.width()),
                           static_cast<std::int32_t>(world.height())},
      stride_{world.stride()}, decay_{Decay::of(world, options)}, random_{options.seed}, ants_{queue,
                                                                                               options.ants},
      ground_{queue.upload(world.cells())}, scent_{queue.upload(std::vector<std::uint32_t>(ground_.size()))},
      next_scent_{queue, ground_.size()}, claims_{queue.upload(
                                              std::vector<std::uint32_t>(ground_.size(), UINT32_MAX))},
      delivered_{queue.upload(std::array<std::uint32_t, 2>{})},
      census_parts_{queue, census_part_count}, program_{queue, kernels::colony} {
    queue_.write(ants_, hatch(world, options.ants, random_));
    queue_.copy(scent_, next_scent_);
}

void Colony::advance(std::uint64_t steps) {
    const std::uint64_t strips = ground_.size() / strip;
    const std::uint64_t inner_strips = stride_ / strip * static_cast<std::uint64_t>(size_[1]);
    for (std::uint64_t step = 0; step < steps; ++step) {
        const auto step_seed = static_cast<std::uint32_t>(random_());
        queue_.run(spread_scent_, in_groups_for(spread_scent_, inner_strips), scent_, next_scent_, ground_,
                   stride_, inner_strips, decay_.evaporation);
        queue_.run(move_ants_, in_groups_for(move_ants_, ants_.size()), ants_, ants_.size(), scent_,
                   next_scent_, ground_, claims_, delivered_, stride_, decay_.fading, step_seed);
        queue_.run(hand_out_food_, in_groups_for(hand_out_food_, strips), ants_, ground_, claims_, strips);
        std::swap(scent_, next_scent_);
        ++steps_;
    }
}

void Colony::paint(const Stroke& stroke) {
    const Grid cells{static_cast<std::uint64_t>(size_[0]), static_cast<std::uint64_t>(size_[1])};
    queue_.run(paint_stroke_, in_groups_for(paint_stroke_, cells), ground_, stride_, size_, stroke.from,
               stroke.to, stroke.radius, stroke.paint);
}

Census Colony::census() const {
    queue_.run(count_food_, census_part_count, ground_, ground_.size(), ants_, ants_.size(), census_parts_);
    const std::vector<std::uint32_t> delivered = queue_.download(delivered_);
    Census census{.delivered = std::uint64_t{delivered[1]} << 32 | delivered[0]};
    for (const auto [lying, carried] : queue_.download(census_parts_)) {
        census.lying += lying;
        census.carried += carried;
    }
    return census;
}

std::string Colony::state_hash() const {
    return io::fingerprint(
        {bytes_in(queue_.map(ants())), bytes_in(queue_.map(ground())), bytes_in(queue_.map(scent()))});
}

} // namespace cleat::ants
