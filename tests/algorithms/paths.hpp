// Runs a test on each path that the algorithms have, over many arrays.
#pragma once

#include "algorithms/common/tiled_program.hpp"
#include "devices.hpp"

#include <functional>
#include <optional>
#include <random>

namespace cleat::test {

enum class Path {
    own,       ///< what the test device takes by itself
    gpu,       ///< what an unknown GPU takes
    look_back, ///< NVIDIA's one-pass scans without PTX, in tiny tiles and with 64-bit indexes
};

void PrintTo(Path path, std::ostream* stream);

/// One array to try.
struct Case {
    std::size_t size;
    std::size_t offset;    ///< of its view in a buffer
    std::uint64_t variety; ///< about how many different values it has, at most
    std::uint64_t seed;
};

class OnPath : public testing::TestWithParam<Path> {
protected:
    void SetUp() override;

    const Queue& queue() const { return *queue_; }

    /// Every type costs a build, so the code that all paths share meets all types on this one.
    bool on_own_path() const { return GetParam() == Path::own; }

    /// Checks sizes around the algorithm's tile, one of many tiles, and random ones.
    void for_all_cases(detail::TileShape detail::Tuning::*shape, detail::Traversal traversal,
                       std::size_t element_size, const std::function<bool(const Case&)>& holds) const;

private:
    std::optional<detail::TuningOverride> tuning_;
    std::optional<Queue> queue_;
};

#define ON_ALL_PATHS(Suite)                                                                                  \
    INSTANTIATE_TEST_SUITE_P(Algorithms, Suite, testing::Values(Path::own, Path::gpu, Path::look_back))

/// For an algorithm that never looks back.
#define ON_BOTH_PATHS(Suite)                                                                                 \
    INSTANTIATE_TEST_SUITE_P(Algorithms, Suite, testing::Values(Path::own, Path::gpu))

} // namespace cleat::test
