#include "apps/som/som.hpp"
#include "devices.hpp"
#include "reference.hpp"

#include <atomic>
#include <random>

namespace cleat::som {
namespace {

using testing::FloatNear;
using testing::Pointwise;

std::vector<float> normal_values(std::size_t count, unsigned seed = 1) {
    std::mt19937 random{seed};
    std::normal_distribution<float> normal;
    std::vector<float> values(count);
    std::ranges::generate(values, [&] { return normal(random); });
    return values;
}

Resources on(const std::vector<Device>& devices, std::optional<std::uint64_t> memory_limit = {}) {
    return {Team{devices, {.memory_limit = memory_limit, .warn = [](const std::string&) {}}}};
}

std::vector<float> finish(Trainer& trainer) {
    while (!trainer.finished()) {
        trainer.run_epoch();
    }
    return trainer.model().codebook;
}

/// The two best units are those of a search in doubles, or as near as those to within `tolerance`.
void expect_true_matches(const Placement& placement, const Model& model, std::span<const float> values,
                         double tolerance = 1e-5) {
    ASSERT_EQ(placement.matches.size(), values.size() / model.features);
    for (std::size_t row = 0; row < placement.matches.size(); ++row) {
        const Match& match = placement.matches[row];
        const std::vector<double> distances =
            test::distances_to_units(model, values.subspan(row * model.features, model.features));
        std::array<double, 2> least{};
        std::ranges::partial_sort_copy(distances, least);
        ASSERT_NE(match.best, match.second) << "row " << row;
        ASSERT_NEAR(distances.at(match.best), least[0], tolerance * least[0]) << "row " << row;
        ASSERT_NEAR(distances.at(match.second), least[1], tolerance * least[1]) << "row " << row;
        ASSERT_NEAR(match.distance, least[0], tolerance * least[0]) << "row " << row;
    }
}

void expect_epochs_of_reference(const Resources& resources, const Lattice& lattice, std::size_t features,
                                std::span<const float> values, TrainingOptions options,
                                const std::vector<double>& radii) {
    options.epochs = static_cast<std::uint32_t>(radii.size());
    options.start = Start::given;
    options.given_codebook = normal_values(lattice.units() * features, 2);
    Trainer trainer{resources, Rows::in_memory(values, features), lattice, options};
    for (const double radius : radii) {
        const std::vector<float> expected = test::reference_epoch(
            trainer.model(), values, radius, options.neighbourhood == Neighbourhood::gaussian);
        trainer.run_epoch();
        ASSERT_THAT(trainer.model().codebook, Pointwise(FloatNear(2e-5F), expected)) << "radius " << radius;
    }
    expect_true_matches(trainer.placement(), trainer.model(), values);
}

void expect_right_with_and_without_gaps(const Resources& resources) {
    for (const std::size_t features : {3U, 37U, 150U}) {
        std::vector<float> values = normal_values(301 * features);
        expect_epochs_of_reference(resources, {7, 11}, features, values, {}, {5.5, 3.25, 1});
        for (std::size_t index = 0; index < values.size(); index += 7) {
            values[index] = NAN;
        }
        expect_epochs_of_reference(resources, {7, 11}, features, values, {}, {5.5, 1});
    }
}

void expect_right_at_extreme_values(const Resources& resources) {
    // Tight clusters far from the mean, where |w|^2 - 2 x.w cancels, and sizes whose squares float32 lacks.
    for (const auto& [apart, size] : {std::pair{1e4F, 1.0F}, {0.0F, 1e25F}, {0.0F, 1e-25F}}) {
        std::vector<float> values = normal_values(400 * 5UL);
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = size * values[index] + (index / 5 % 2 == 0 ? apart : 0);
        }
        const Model model{{10, 10}, 5, {}, {values.begin(), values.begin() + 500}};
        const std::span<const float> others = std::span{values}.subspan(500);
        expect_true_matches(place(resources, model, Rows::in_memory(others, 5)), model, others);
    }
}

/// The units lie in 40 clusters. Within one, they differ by less than a float16 can tell, and each row is one
/// of them.
void expect_right_among_near_ties(const Resources& resources) {
    constexpr std::size_t features = 140;
    const Lattice lattice{33, 35};
    const std::vector<float> clusters = normal_values(40 * features);
    std::vector<float> codebook = normal_values(lattice.units() * features, 2);
    for (std::size_t index = 0; index < codebook.size(); ++index) {
        codebook[index] = clusters[index % clusters.size()] + 1e-4F * codebook[index];
    }
    std::vector<float> values;
    for (std::size_t unit = 0; unit < lattice.units(); unit += 9) {
        values.insert(values.end(), &codebook[unit * features], &codebook[unit * features] + features);
    }
    Trainer trainer{resources,
                    Rows::in_memory(values, features),
                    lattice,
                    {.epochs = 1,
                     .neighbourhood = Neighbourhood::bubble,
                     .start_radius = 1.2,
                     .end_radius = 1.2,
                     .start = Start::given,
                     .given_codebook = codebook}};
    const std::vector<float> expected = test::reference_epoch(trainer.model(), values, 1.2, false);
    ASSERT_THAT(finish(trainer), Pointwise(FloatNear(2e-5F), expected));
}

void expect_right_search(const Resources& resources) {
    expect_right_with_and_without_gaps(resources);
    expect_right_at_extreme_values(resources);
}

TEST(Som, MatchesTheReferenceOnTheDevicesOwnPath) {
    expect_right_search(on({Device::best()}));
    expect_right_among_near_ties(on({Device::best()}));
}

TEST(Som, MatchesTheReferenceOnAnyGpusPath) {
    expect_right_search(on({test::device_with([](DeviceInfo& info) {
        info.kind = DeviceKind::gpu;
        info.ptx_target = 0;
    })}));
}

TEST(Som, MatchesTheReferenceOnTheTwinOfTensorCoresInSeveralLaunches) {
    if (detail::is_rusticl(Device::best().info())) {
        GTEST_SKIP() << "it takes groups of four warps, and rusticl allows 32 work-items";
    }
    Resources resources = on({Device::best()});
    resources.tuning = Tuning{.tensor_search = true,
                              .tile_rows = 16,
                              .tile_units = 16,
                              .row_tiles = 2,
                              .unit_tiles = 2,
                              .loop_turns = 6000,
                              .screen = {.tile = 16, .row_tiles = 2, .unit_tiles = 2}};
    expect_right_search(resources);
    expect_right_among_near_ties(resources);
}

TEST(Som, MatchesTheReferenceOnEveryKindOfMap) {
    const std::vector<float> values = normal_values(200 * 4UL);
    const Resources resources = on({Device::best()});
    for (const Lattice& lattice : {Lattice{6, 9, true, false}, Lattice{6, 9, true, true},
                                   Lattice{5, 17, false, true}, Lattice{1, 12}, Lattice{12, 1, true, true}}) {
        expect_epochs_of_reference(resources, lattice, 4, values,
                                   {.schedule = Schedule::exponential, .start_radius = 4}, {4, 2, 1});
        expect_epochs_of_reference(
            resources, lattice, 4, values,
            {.neighbourhood = Neighbourhood::bubble, .start_radius = 2.5, .end_radius = 0.5},
            {2.5, 1.5, 0.5});
    }
}

TEST(Som, KnowsEachUnitsNeighbours) {
    using testing::UnorderedElementsAre;
    EXPECT_THAT((Lattice{4, 4}.neighbours(5)), UnorderedElementsAre(0, 1, 2, 4, 6, 8, 9, 10));
    EXPECT_THAT((Lattice{4, 4}.neighbours(0)), UnorderedElementsAre(1, 4, 5));
    EXPECT_THAT((Lattice{4, 4, false, true}.neighbours(0)), UnorderedElementsAre(1, 3, 4, 5, 7, 12, 13, 15));
    EXPECT_THAT((Lattice{4, 4, true}.neighbours(5)), UnorderedElementsAre(1, 2, 4, 6, 9, 10));
    EXPECT_THAT((Lattice{4, 4, true, true}.neighbours(0)), UnorderedElementsAre(1, 3, 4, 7, 12, 15));
}

TEST(Som, KeepsALargeConstantFeatureExact) {
    std::vector<float> values = normal_values(300 * 2UL);
    for (std::size_t index = 0; index < values.size(); index += 2) {
        values[index] = 1.7e9F;
    }
    Trainer trainer{on({Device::best()}), Rows::in_memory(values, 2), {5, 5}, {.epochs = 3}};
    const std::vector<float> codebook = finish(trainer);
    for (std::size_t index = 0; index < codebook.size(); index += 2) {
        EXPECT_EQ(codebook[index], 1.7e9F);
    }
}

class SomBits : public testing::Test {
protected:
    std::vector<float> values = normal_values(20'000 * 6UL);
    Rows rows = Rows::in_memory(values, 6);
    Lattice lattice{6, 6};
    TrainingOptions options{.epochs = 4};
    Device device = Device::best();
    std::vector<float> unbroken = train(on({device}));

    std::vector<float> train(const Resources& resources) const {
        Trainer trainer{resources, rows, lattice, options};
        return finish(trainer);
    }
};

TEST_F(SomBits, DependOnTheSeedButNotOnMemoryOrTheTeam) {
    EXPECT_EQ(train(on({device}, 200'000)), unbroken);
    EXPECT_EQ(train(on({device, device})), unbroken);
    options.seed = 2;
    EXPECT_NE(train(on({device})), unbroken);
}

TEST_F(SomBits, SurviveACancelledEpochAndACheckpoint) {
    Resources resources = on({device}, 200'000);
    bool cancels = true;
    resources.progress = [&](std::uint64_t done, std::uint64_t) { return !cancels || done < 50'000; };
    Trainer cancelled{resources, rows, lattice, options};
    EXPECT_THROW(finish(cancelled), Cancelled);
    EXPECT_EQ(cancelled.epochs_done(), 2);

    Trainer resumed{on({device}), rows, lattice, options};
    resumed.resume(cancelled.checkpoint());
    EXPECT_EQ(finish(resumed), unbroken);
    cancels = false;
    EXPECT_EQ(finish(cancelled), unbroken);

    values.back() += 1;
    Trainer other{on({device}), rows, lattice, options};
    EXPECT_THAT([&] { other.resume(cancelled.checkpoint()); }, test::fails_with("other data"));
}

TEST_F(SomBits, SurviveADeviceThatFailsWithinAnEpoch) {
    std::atomic<bool> armed = false;
    Rows failing = rows;
    failing.read = [&](std::uint64_t first, std::span<float> into) {
        if (first > 15'000 && armed.exchange(false)) {
            throw Error{"lost"};
        }
        rows.read(first, into);
    };
    Trainer trainer{on({device, device}), failing, lattice, options};
    armed = true;
    EXPECT_EQ(finish(trainer), unbroken);
    EXPECT_FALSE(armed);
}

} // namespace
} // namespace cleat::som
