// The colony's rules in plain C++, on one thread.
#pragma once

#include "apps/ants/colony.hpp"

#include <algorithm>
#include <cstring>

namespace cleat::ants {

class ReferenceColony {
public:
    ReferenceColony(const World& world, const ColonyOptions& options)
        : stride_{world.stride()}, decay_{Decay::of(world, options)}, random_{options.seed},
          ants_{hatch(world, options.ants, random_)}, ground_{world.cells()}, scent_(2 * ground_.size()),
          next_scent_(scent_.size()), served_(ground_.size()) {}

    void advance(std::uint64_t steps) {
        for (; steps > 0; --steps) {
            spread();
            const auto seed = static_cast<std::uint32_t>(random_());
            for (std::uint32_t id = 0; id < ants_.size(); ++id) {
                move(ants_[id], dice(id, seed));
            }
            for (const std::size_t cell : servings_) {
                --ground_[cell];
                served_[cell] = false;
            }
            servings_.clear();
            scent_.swap(next_scent_);
        }
    }

    bool matches(const Colony& colony) const {
        const auto same = [&](const auto& view, const auto& values) {
            const auto mapped = colony.queue().map(view);
            return std::memcmp(mapped.data(), values.data(), values.size() * sizeof(values[0])) == 0;
        };
        return same(colony.ants(), ants_) && same(colony.ground(), ground_) && same(colony.scent(), scent_) &&
               colony.census().delivered == delivered_;
    }

private:
    static std::uint32_t dice(std::uint32_t id, std::uint32_t seed) {
        std::uint32_t bits = id * 0x9e3779b9 + seed;
        bits = (bits ^ bits >> 16) * 0x85ebca6b;
        bits = (bits ^ bits >> 13) * 0xc2b2ae35;
        return bits ^ bits >> 16;
    }

    static int sine(int angle) {
        const int wrapped = static_cast<std::int16_t>(angle);
        return wrapped * (0x8000 - std::abs(wrapped)) >> 16;
    }

    static std::uint16_t minus(std::uint16_t value, std::uint16_t loss) {
        return static_cast<std::uint16_t>(std::max(value, loss) - loss);
    }

    static void turn(Ant& ant, int angle) { ant.heading = static_cast<std::uint16_t>(ant.heading + angle); }

    static void turn_back(Ant& ant, Target target) {
        turn(ant, 0x8000);
        ant.target = static_cast<std::uint8_t>(target);
        ant.mark = 0;
        ant.roaming = 0;
    }

    std::size_t cell_at(int x, int y) const {
        return static_cast<std::size_t>(y >> cell_bits) * stride_ + static_cast<std::size_t>(x >> cell_bits);
    }

    /// Both loops are written so that the compiler vectorizes them.
    void spread() {
        const std::size_t row = 2 * stride_;
        const std::uint16_t evaporation = decay_.evaporation;
        const std::uint16_t* const old = scent_.data();
        const std::uint8_t* const ground = ground_.data();
        std::uint16_t* const next = next_scent_.data();
        for (std::size_t start = frame * row; start < scent_.size() - frame * row; start += row) {
            for (std::size_t i = start; i < start + row; ++i) {
                const std::uint16_t around =
                    std::max(std::max(old[i - 2], old[i + 2]), std::max(old[i - row], old[i + row]));
                next[i] = minus(std::max(old[i], minus(around, spreading_loss)), evaporation);
            }
            for (std::size_t cell = start / 2; cell < (start + row) / 2; ++cell) {
                const int open = -static_cast<int>(ground[cell] != wall);
                const int is_nest = -static_cast<int>(ground[cell] == nest);
                const int is_food = -static_cast<int>((ground[cell] & full_food) != 0);
                next[2 * cell] = static_cast<std::uint16_t>((next[2 * cell] | is_nest) & open);
                next[2 * cell + 1] = static_cast<std::uint16_t>((next[2 * cell + 1] | is_food) & open);
            }
        }
    }

    void steer(Ant& ant, std::uint32_t luck) const {
        const int reach = ant.groping > 0 ? 1 : antenna_length;
        const auto smell = [&](int angle) {
            const int heading = ant.heading + angle;
            return scent_[2 * cell_at(ant.x + reach * sine(heading + 0x4000), ant.y + reach * sine(heading)) +
                          ant.target];
        };
        const int left = smell(-antenna_angle);
        const int right = smell(antenna_angle);
        const int side = static_cast<int>(right > left) - static_cast<int>(left > right);
        const int tempted =
            static_cast<int>(std::max(left, right) > smell(0)) & static_cast<int>(ant.roaming == 0);
        turn(ant, tempted * side * steering + static_cast<int>(luck % (2 * wavering)) - wavering);
        ant.groping = static_cast<std::uint8_t>(minus(ant.groping, 1));
        ant.roaming = static_cast<std::uint8_t>(minus(ant.roaming, 1));
        if ((luck >> 16) % roaming_odds == 0 && ant.target == to_food) {
            ant.roaming = roaming_steps;
        }
    }

    void walk(Ant& ant) const {
        const int x = ant.x + (sine(ant.heading + 0x4000) * ant.speed >> 8);
        const int y = ant.y + (sine(ant.heading) * ant.speed >> 8);
        if (ground_[cell_at(x, ant.y)] == wall) {
            turn(ant, 0x8000 - 2 * ant.heading);
            ant.groping = groping_steps;
        } else {
            ant.x = x;
        }
        if (ground_[cell_at(ant.x, y)] == wall) {
            turn(ant, -2 * ant.heading);
            ant.groping = groping_steps;
        } else {
            ant.y = y;
        }
    }

    void move(Ant& ant, std::uint32_t luck) {
        const std::size_t origin = 1U - ant.target;
        ant.mark = minus(std::max(ant.mark, scent_[2 * cell_at(ant.x, ant.y) + origin]), decay_.fading);
        steer(ant, luck);
        walk(ant);
        const std::size_t cell = cell_at(ant.x, ant.y);
        if (ant.mark > scent_[2 * cell + origin] + worth_marking * decay_.fading && ground_[cell] != wall) {
            next_scent_[2 * cell + origin] = std::max(next_scent_[2 * cell + origin], ant.mark);
        }
        if ((ground_[cell] & full_food) != 0 && ant.target == to_food && !served_[cell]) {
            served_[cell] = true;
            servings_.push_back(cell);
            turn_back(ant, to_nest);
        } else if (ground_[cell] == nest && ant.target == to_nest) {
            ++delivered_;
            turn_back(ant, to_food);
        }
    }

    std::size_t stride_;
    Decay decay_;
    std::mt19937_64 random_;
    std::vector<Ant> ants_;
    std::vector<std::uint8_t> ground_;
    std::vector<std::uint16_t> scent_; ///< two strengths for each cell
    std::vector<std::uint16_t> next_scent_;
    std::vector<bool> served_;
    std::vector<std::size_t> servings_;
    std::uint64_t delivered_ = 0;
};

} // namespace cleat::ants
