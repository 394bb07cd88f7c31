#include "paths.hpp"

#include "core/platforms.hpp"

namespace cleat::test {
namespace {

detail::Tuning unknown_gpu_tuning() {
    DeviceInfo info = as_gpu().info();
    info.ptx_target = 0;
    detail::Tuning tuning = detail::tuning_for(info);
    tuning.sharing_groups = 7;
    return tuning;
}

detail::Tuning look_back_tuning() {
    detail::Tuning tuning = unknown_gpu_tuning();
    tuning.look_back = 128;
    tuning.wide_indexes = true;
    tuning.searching_groups = 2;
    tuning.scan = tuning.copy_if = tuning.reduce_by_key = tuning.top_k = tuning.reduce_segments =
        tuning.scan_segments = {32, 6};
    tuning.merge_path = tuning.sort_segments = {32, 3};
    tuning.sort = tuning.sort_by_key = {512, 4};
    return tuning;
}

} // namespace

void PrintTo(Path path, std::ostream* stream) {
    *stream << std::array{"own", "gpu", "look_back"}.at(static_cast<std::size_t>(path));
}

void OnPath::SetUp() {
    queue_.emplace(on_own_path() ? Device::best() : as_gpu());
    if (GetParam() == Path::gpu) {
        tuning_.emplace(unknown_gpu_tuning());
    } else if (GetParam() == Path::look_back) {
        if (detail::is_rusticl(queue().device().info())) { // it lacks long loops or 64-bit atomics
            GTEST_SKIP() << "groups cannot wait for each other on this device";
        }
        tuning_.emplace(look_back_tuning());
    }
}

void OnPath::for_all_cases(detail::TileShape detail::Tuning::*shape, detail::Traversal traversal,
                           std::size_t element_size, const std::function<bool(const Case&)>& holds) const {
    const detail::TiledProgram program{queue(), {}, {}, {shape, traversal, element_size, 1}};
    const std::size_t tile = program.tile_size();
    const std::size_t long_tile =
        detail::TiledProgram{queue(), {}, {}, {shape, traversal, element_size, UINT32_MAX}}.tile_size();
    // More tiles than a group has work-items, and more elements than some drivers allow a loop turns.
    const std::size_t many = std::max<std::size_t>((program.group_size() + 4) * long_tile, 100'000) - 7;
    for (const std::size_t size : {std::size_t{0}, std::size_t{1}, tile - 1, tile, tile + 1, many}) {
        for (const std::size_t offset : {size % 3 + 1, std::size_t{0}}) { // a GPU loads packs from the second
            ASSERT_TRUE(holds({size, offset, UINT64_MAX, size}))
                << "for " << size << " elements from " << offset;
        }
    }

    std::mt19937_64 random{tile};
    const auto below = [&](std::size_t end) { return random() % end; };
    constexpr std::array<std::uint64_t, 4> varieties{1, 3, 300, UINT64_MAX};
    for (int trial = 0; trial < 16; ++trial) {
        const Case tried{.size = below(3 * tile) >> below(8),
                         .offset = below(40),
                         .variety = varieties.at(below(varieties.size())),
                         .seed = below(1000)};
        ASSERT_TRUE(holds(tried)) << "for " << tried.size << " elements from " << tried.offset
                                  << ", of variety " << tried.variety << " and seed " << tried.seed;
    }
}

} // namespace cleat::test
