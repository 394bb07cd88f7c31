#include "algorithms/sum/summation.hpp"

#include "algorithms/common/launch_values.hpp"
#include "base/units.hpp"
#include "core/access.hpp"
#include "sum.cl.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::detail {
namespace {

std::size_t size_of(const Operand& operand) {
    return traits_of(operand.type).size;
}

std::size_t significant_bits(const Operand& operand) {
    switch (operand.type) {
    case ElementType::float16:
        return 11;
    case ElementType::float32:
        return 24;
    case ElementType::float64:
        return 53;
    default:
        return 8 * size_of(operand);
    }
}

std::string_view choose_fold(const DeviceInfo& device, std::span<const Operand> operands) {
    const auto all = [&](auto condition) { return std::ranges::all_of(operands, condition); };
    if (all([](const Operand& operand) { return !traits_of(operand.type).is_floating; })) {
        const bool terms_fit =
            operands.size() == 1 || all([](const Operand& operand) { return size_of(operand) <= 4; });
        return terms_fit ? "FOLD_INTEGERS" : "FOLD_DIRECT";
    }
    const bool become_doubles_exactly = all([&](const Operand& operand) {
        return significant_bits(operand) <= 53 &&
               (operand.type != ElementType::float32 || device.has_float_subnormals);
    });
    return device.has_doubles && become_doubles_exactly ? "FOLD_WINDOW" : "FOLD_DIRECT";
}

std::string sum_flags(const DeviceInfo& device, std::span<const Operand> operands, const SumTuning& tuning) {
    const bool split_products =
        operands.size() == 2 && significant_bits(operands[0]) + significant_bits(operands[1]) > 53;
    std::string flags =
        fmt::format("-D{} -DORIGIN={} -DTOTAL_WORDS={} -DSPLIT_PRODUCTS={:d}", choose_fold(device, operands),
                    DeviceTotal::origin, DeviceTotal::words, split_products);
    flags += fmt::format(" -DGROUP_SIZE={} -DLANES={} -DSTEPS={} -DDEPTH={} -DSLACK_BITS={} -DCOPIES={}",
                         tuning.group_size, tuning.lanes, tuning.steps, tuning.depth, tuning.slack_bits,
                         tuning.copies);
    flags += fmt::format(" -DPTX={:d} -DPREFETCH_BYTES={}",
                         device.ptx_target != 0 && tuning.group_size % 32 == 0, tuning.prefetch_bytes);
    for (std::size_t index = 0; index < operands.size(); ++index) {
        const ElementTraits& traits = traits_of(operands[index].type);
        flags += fmt::format(" -D{0}_BITS={1} -D{0}_SIZE={2} -D{0}_KIND={3} -D{0}_SWAPPED={4:d}", "XY"[index],
                             traits_of(bits_of(operands[index].type)).opencl_name, traits.size,
                             traits.is_floating ? "FLOATING" : (traits.is_signed ? "SIGNED" : "UNSIGNED"),
                             operands[index].swapped);
    }
    return flags;
}

SumTuning in_groups_of(SumTuning tuning, std::size_t group_size) {
    const auto size = static_cast<std::uint32_t>(group_size);
    tuning.copies = std::max(1U, tuning.copies * size / tuning.group_size);
    tuning.group_size = size;
    return tuning;
}

std::shared_ptr<const LibraryProgram> sum_program(const Queue& queue, std::span<const Operand> operands,
                                                  const SumTuning& tuning) {
    static_assert(std::has_unique_object_representations_v<Operand> &&
                  std::has_unique_object_representations_v<SumTuning>);
    std::string key = "exact sum";
    key.append(reinterpret_cast<const char*>(&tuning), sizeof tuning);
    key.append(reinterpret_cast<const char*>(operands.data()), operands.size_bytes());
    return library_programs(queue).find(queue, key, tuning.group_size, [&](std::size_t group_size) {
        return ProgramText{std::string{kernels::sum},
                           sum_flags(queue.device().info(), operands, in_groups_of(tuning, group_size))};
    });
}

} // namespace

Summation::Summation(const Queue& queue, std::span<const Operand> operands)
    : Summation{queue, operands,
                sum_tuning(queue.device().info(), size_of(std::ranges::max(operands, {}, size_of)),
                           operands.size() == 2)} {}

Summation::Summation(const Queue& queue, std::span<const Operand> operands, const SumTuning& tuning)
    : queue_{queue}, operands_{operands.begin(), operands.end()},
      program_{sum_program(queue, operands, tuning)}, tuning_{in_groups_of(tuning, program_->group_size)} {}

ExactSum Summation::operator()(std::span<const Region> regions) const {
    const std::uint64_t count = regions.front().size() / size_of(operands_.front());
    if (const std::uint64_t other = regions.back().size() / size_of(operands_.back()); other != count) {
        throw Error{fmt::format("cannot take the dot product of {} and {}", base::with_commas(count),
                                base::counted(other, "element")),
                    "both arrays need the same size"};
    }
    // A launch counts in 32 bits, and on a display's GPU it has to be short even for the slowest data.
    const std::uint64_t most = std::uint64_t{1} << (queue_.device().info().has_watchdog ? 26 : 30);
    const std::string_view algorithm = operands_.size() == 1 ? "sum" : "dot";
    constexpr std::uint64_t total_words = sizeof(DeviceTotal) / sizeof(std::uint32_t);
    Zeros words{queue_, algorithm, counter_words + total_words};
    const ScratchArray result{queue_, algorithm, ElementType::uint32, total_words, for_the_host};
    for (std::uint64_t first = 0; first < count; first += most) {
        enqueue(regions, first, std::min(most, count - first), words, result);
    }
    const bool is_copied = tuning_.group_size > 1 && count > 0;
    DeviceTotal total;
    Access::read(queue_,
                 is_copied ? result.region()
                           : words.words().region().slice(counter_words, total_words, sizeof(std::uint32_t)),
                 std::as_writable_bytes(std::span{&total, 1}));
    return ExactSum{total};
}

void Summation::enqueue(std::span<const Region> regions, std::uint64_t first, std::uint64_t count,
                        Zeros& total, const ScratchArray& result) const {
    const DeviceInfo& device = queue_.device().info();
    const auto parts = [](std::uint64_t whole, std::uint64_t part) { return (whole + part - 1) / part; };
    const std::uint64_t tile_size = std::uint64_t{tuning_.group_size} * tuning_.steps * tuning_.lanes;
    const std::uint64_t tiles = count / tile_size;
    // A GPU's group takes fewer than its least where compute units would be left idle.
    const std::uint64_t least_tiles =
        tuning_.group_size == 1 ? tuning_.least_tiles
                                : std::clamp<std::uint64_t>(tiles / (4 * std::uint64_t{device.compute_units}),
                                                            1, tuning_.least_tiles);
    const std::uint64_t tiles_per_group = std::min(
        std::max(parts(tiles, std::uint64_t{device.compute_units} * tuning_.groups_per_unit), least_tiles),
        most_tiles(device, tuning_));
    // The elements after the last tile are added one by one, and a GPU has a work-item for each.
    const std::uint64_t groups =
        std::max(parts(tiles, tiles_per_group),
                 tuning_.group_size == 1 ? 1 : parts(count % tile_size, tuning_.group_size));

    LaunchValues values{&total, &result, count, tiles_per_group};
    for (std::size_t index = 0; index < operands_.size(); ++index) {
        const Operand& operand = operands_[index];
        values.emplace_back(
            TypedRegion{regions[index].slice(first, count, size_of(operand)), bits_of(operand.type)});
    }
    launch_with(queue_, program_->kernel("add_exactly"), groups * tuning_.group_size, values);
}

} // namespace cleat::detail
