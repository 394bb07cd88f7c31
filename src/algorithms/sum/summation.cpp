#include "algorithms/sum/summation.hpp"

#include "base/units.hpp"
#include "core/access.hpp"
#include "core/platforms.hpp"
#include "core/program_state.hpp"
#include "sum.cl.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::detail {
namespace {

std::size_t size_of(const Operand& operand) {
    return traits_of(operand.type).size;
}

/// The kernel takes every operand as unsigned integers.
ElementType bits_type(const Operand& operand) {
    return static_cast<ElementType>(2 * std::countr_zero(size_of(operand)) + 1);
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
    flags += fmt::format(" -DPTX={:d} -DPREFETCH_BYTES={}", is_nvidia(device) && tuning.group_size % 32 == 0,
                         tuning.prefetch_bytes);
    for (std::size_t index = 0; index < operands.size(); ++index) {
        const ElementTraits& traits = traits_of(operands[index].type);
        flags += fmt::format(" -D{0}_BITS={1} -D{0}_SIZE={2} -D{0}_KIND={3} -D{0}_SWAPPED={4:d}", "XY"[index],
                             traits_of(bits_type(operands[index])).opencl_name, traits.size,
                             traits.is_floating ? "FLOATING" : (traits.is_signed ? "SIGNED" : "UNSIGNED"),
                             operands[index].swapped);
    }
    return flags;
}

Kernel sum_kernel(const Queue& queue, std::span<const Operand> operands, const SumTuning& tuning) {
    return library_kernel(queue, kernels::sum, sum_flags(queue.device().info(), operands, tuning),
                          "add_exactly");
}

} // namespace

Summation::Summation(const Queue& queue, std::span<const Operand> operands)
    : Summation{queue, operands,
                sum_tuning(queue.device().info(), size_of(std::ranges::max(operands, {}, size_of)),
                           operands.size() == 2)} {}

Summation::Summation(const Queue& queue, std::span<const Operand> operands, const SumTuning& tuning)
    : queue_{queue}, operands_{operands.begin(), operands.end()}, tuning_{tuning},
      kernel_{sum_kernel(queue, operands, tuning)}, total_{queue_, sizeof(DeviceTotal)} {
    // A driver may allow a kernel smaller groups than its device. NVIDIA's runs more than it says.
    while (tuning_.group_size > kernel_.max_group_size() && !is_nvidia(queue.device().info())) {
        const auto allowed = static_cast<std::uint32_t>(std::bit_floor(kernel_.max_group_size()));
        tuning_.copies = std::max(1U, tuning_.copies * allowed / tuning_.group_size);
        tuning_.group_size = allowed;
        kernel_ = sum_kernel(queue, operands, tuning_);
    }
}

ExactSum Summation::operator()(std::span<const Region> regions) const {
    const std::uint64_t count = regions.front().size() / size_of(operands_.front());
    if (const std::uint64_t other = regions.back().size() / size_of(operands_.back()); other != count) {
        throw Error{fmt::format("cannot take the dot product of {} and {}", base::with_commas(count),
                                base::counted(other, "element")),
                    "both arrays need the same size"};
    }
    // A launch counts in 32 bits, and on a display's GPU it has to be short even for the slowest data.
    const std::uint64_t most = std::uint64_t{1} << (queue_.device().info().has_watchdog ? 26 : 30);
    DeviceTotal total;
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span{&total, 1});
    Access::write(queue_, total_.region(), bytes);
    for (std::uint64_t first = 0; first < count; first += most) {
        enqueue(regions, first, std::min(most, count - first));
    }
    Access::read(queue_, total_.region(), bytes);
    return ExactSum{total};
}

void Summation::enqueue(std::span<const Region> regions, std::uint64_t first, std::uint64_t count) const {
    const std::uint64_t tiles = count / (std::uint64_t{tuning_.group_size} * tuning_.steps * tuning_.lanes);
    const std::uint64_t wanted_groups =
        std::uint64_t{queue_.device().info().compute_units} * tuning_.groups_per_unit;
    const std::uint64_t tiles_per_group =
        std::min(std::max<std::uint64_t>((tiles + wanted_groups - 1) / wanted_groups, tuning_.least_tiles),
                 most_tiles(queue_.device().info(), tuning_));
    const std::uint64_t groups = std::max<std::uint64_t>(1, (tiles + tiles_per_group - 1) / tiles_per_group);

    const Argument total{
        .kind = Argument::Kind::view, .type = value_type_of<std::uint32_t>(), .region = &total_.region()};
    std::vector<Argument> arguments{total, argument_of(count), argument_of(tiles_per_group)};
    std::array<Region, 2> buffers;
    std::array<std::uint64_t, 2> offsets{};
    for (std::size_t index = 0; index < operands_.size(); ++index) {
        const Operand& operand = operands_[index];
        buffers.at(index) = regions[index].whole();
        offsets.at(index) = regions[index].offset() / size_of(operand) + first;
        arguments.push_back({.kind = Argument::Kind::const_view,
                             .type = {bits_type(operand), 1, size_of(operand)},
                             .region = &buffers.at(index)});
    }
    arguments.insert(arguments.end(), {argument_of(offsets[0]), argument_of(offsets[1])});
    Access::launch(queue_, kernel_, groups * tuning_.group_size, arguments);
}

} // namespace cleat::detail
