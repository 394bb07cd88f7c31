#include "algorithms/sum/summation.hpp"

#include "algorithms/common/tiled_program.hpp"
#include "algorithms/expressions/sizes.hpp"
#include "base/units.hpp"
#include "core/access.hpp"
#include "round_total.cl.hpp"
#include "sum.cl.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::detail {
namespace {

std::size_t operand_size(const Operand& operand) {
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
        return 8 * operand_size(operand);
    }
}

std::string_view choose_fold(const DeviceInfo& device, std::span<const Operand> operands) {
    const auto all = [&](auto condition) { return std::ranges::all_of(operands, condition); };
    if (all([](const Operand& operand) { return !traits_of(operand.type).is_floating; })) {
        const bool terms_fit =
            operands.size() == 1 || all([](const Operand& operand) { return operand_size(operand) <= 4; });
        return terms_fit ? "FOLD_INTEGERS" : "FOLD_DIRECT";
    }
    const bool become_doubles_exactly = all([&](const Operand& operand) {
        return significant_bits(operand) <= 53 &&
               (operand.type != ElementType::float32 || device.has_float_subnormals);
    });
    return device.has_doubles && become_doubles_exactly ? "FOLD_WINDOW" : "FOLD_DIRECT";
}

std::string sum_macros(const DeviceInfo& device, std::span<const Operand> operands, const SumTuning& tuning) {
    std::string macros;
    const auto define = [&](std::string_view macro, const auto& value) {
        macros += fmt::format("#define {} {}\n", macro, value);
    };
    define(choose_fold(device, operands), 1);
    define("ORIGIN", DeviceTotal::origin);
    define("TOTAL_WORDS", DeviceTotal::words);
    define("SPLIT_PRODUCTS",
           operands.size() == 2 && significant_bits(operands[0]) + significant_bits(operands[1]) > 53 ? 1
                                                                                                      : 0);
    define("GROUP_SIZE", tuning.group_size);
    define("LANES", tuning.lanes);
    define("STEPS", tuning.steps);
    define("DEPTH", tuning.depth);
    define("SLACK_BITS", tuning.slack_bits);
    define("COPIES", tuning.copies);
    define("PTX", device.ptx_target != 0 && tuning.group_size % 32 == 0 ? 1 : 0);
    define("PREFETCH_BYTES", tuning.prefetch_bytes);
    for (std::size_t index = 0; index < operands.size(); ++index) {
        const ElementTraits& traits = traits_of(operands[index].type);
        const std::string prefix = index == 0 ? "X_" : "Y_";
        define(prefix + "BITS", traits_of(*bits_of_size(traits.size).scalar).opencl_name);
        define(prefix + "SIZE", traits.size);
        define(prefix + "KIND", traits.is_floating ? "FLOATING" : (traits.is_signed ? "SIGNED" : "UNSIGNED"));
        define(prefix + "SWAPPED", operands[index].swapped ? 1 : 0);
    }
    return macros;
}

SumTuning in_groups_of(SumTuning tuning, std::size_t group_size) {
    const auto size = static_cast<std::uint32_t>(group_size);
    tuning.copies = std::max(1U, tuning.copies * size / tuning.group_size);
    tuning.group_size = size;
    return tuning;
}

/// sum.cl, built for some inputs.
class SumProgram : public BoundProgram {
public:
    SumProgram(const Bindings& bindings, std::span<const Operand> operands, const SumTuning& tuning)
        : BoundProgram{bindings.queue(), bindings.algorithm(), kernels::sum, &bindings} {
        static_assert(std::has_unique_object_representations_v<Operand> &&
                      std::has_unique_object_representations_v<SumTuning>);
        std::string key;
        append_bytes(key, tuning);
        key.append(reinterpret_cast<const char*>(operands.data()), operands.size_bytes());
        const DeviceInfo& device = queue().device().info();
        tuning_ = in_groups_of(
            tuning, build(std::move(key), tuning.group_size, [&](std::size_t group_size) {
                return Fitting{.macros = sum_macros(device, operands, in_groups_of(tuning, group_size)),
                               .uses_ptx = device.ptx_target != 0};
            }));
    }

    /// Whether the kernel also copies the total to its `result`.
    bool copies_total() const { return tuning_.group_size > 1; }

    void add(std::uint64_t first, std::uint64_t count, Zeros& total, const ScratchArray& result) const {
        const DeviceInfo& device = queue().device().info();
        const auto parts = [](std::uint64_t whole, std::uint64_t part) { return (whole + part - 1) / part; };
        const std::uint64_t tile_size = std::uint64_t{tuning_.group_size} * tuning_.steps * tuning_.lanes;
        const std::uint64_t tiles = count / tile_size;
        // A GPU's group takes fewer than its least where compute units would be left idle.
        const std::uint64_t least_tiles =
            tuning_.group_size == 1
                ? tuning_.least_tiles
                : std::clamp<std::uint64_t>(tiles / (4 * std::uint64_t{device.compute_units}), 1,
                                            tuning_.least_tiles);
        const std::uint64_t tiles_per_group =
            std::min(std::max(parts(tiles, std::uint64_t{device.compute_units} * tuning_.groups_per_unit),
                              least_tiles),
                     most_tiles(device, tuning_));
        // The elements after the last tile are added one by one, and a GPU has a work-item for each.
        const std::uint64_t groups =
            std::max(parts(tiles, tiles_per_group),
                     tuning_.group_size == 1 ? 1 : parts(count % tile_size, tuning_.group_size));
        launch("add_exactly", groups * tuning_.group_size, {&total, &result, first, count, tiles_per_group});
    }

private:
    SumTuning tuning_{};
};

std::string_view name_of_sum(std::span<const TypedInput> inputs) {
    return inputs.size() == 1 ? "sum" : "dot";
}

std::uint64_t count_of_terms(std::span<const TypedInput> inputs) {
    const std::optional<std::uint64_t> first = known_size(inputs.front());
    const std::optional<std::uint64_t> last = known_size(inputs.back());
    if (first && last && first != last) {
        throw Error{fmt::format("cannot take the dot product of {} and {}", base::with_commas(*first),
                                base::counted(*last, "element")),
                    "both arrays need the same size"};
    }
    return last ? *last
                : common_size(name_of_sum(inputs), {{inputs.size() == 1 ? "values" : "x", inputs.front()}});
}

Bindings bound_terms(const Queue& queue, std::span<const TypedInput> inputs, std::uint64_t count) {
    Bindings bindings{queue, name_of_sum(inputs)};
    for (const TypedInput& input : inputs) {
        bindings.add_input_as(moved_as(input.type), &input == inputs.data() ? "x" : "y", input, count);
    }
    return bindings;
}

std::vector<TypedInput> arrays_of(std::span<const Operand> operands, std::span<const Region> regions) {
    std::vector<TypedInput> arrays;
    arrays.reserve(operands.size());
    for (std::size_t index = 0; index < operands.size(); ++index) {
        arrays.emplace_back(TypedRegion{regions[index], scalar_type(operands[index].type)});
    }
    return arrays;
}

void round_total(const Queue& queue, std::string_view algorithm, const ScratchArray& total,
                 const TypedRegion& result) {
    Bindings bindings{queue, algorithm};
    const ElementTraits& traits = traits_of(*result.type.scalar);
    if (!traits.is_floating) {
        bindings.add_fault(
            "RANGE_FAULT",
            {fmt::format("{}: the total does not fit in {}", algorithm, traits.name), "{0}",
             "return it to the host, where an Integer holds any size, or keep it as a double"});
    }
    TiledProgram program{bindings, kernels::round_total, {&Tuning::transform, Traversal::stripes, 1, 1}};
    program.define("RESULT", moved_as(result.type));
    program.define("FRACTION_BITS", traits.is_floating ? significant_bits({*result.type.scalar}) - 1 : 0);
    program.define("IS_SIGNED", traits.is_signed ? 1 : 0);
    program.define("ORIGIN", DeviceTotal::origin);
    program.define("TOTAL_WORDS", DeviceTotal::words);
    program.build();
    program.run("round_total", 1, {&total, as_moved(result)});
}

} // namespace

/// One total, from the time that its launches are in the queue.
class Summation::Run {
public:
    Run(const Summation& summation, const Bindings& bindings, std::uint64_t count)
        : words_{summation.queue_, bindings.algorithm(), counter_words + total_words},
          copy_{summation.queue_, bindings.algorithm(), uint32_type, total_words, for_the_host} {
        const SumProgram program{bindings, summation.operands_, summation.tuning_};
        // A launch counts in 32 bits, and on a display's GPU it has to be short even for the slowest data.
        const std::uint64_t most = std::uint64_t{1}
                                   << (bindings.queue().device().info().has_watchdog ? 26 : 30);
        for (std::uint64_t first = 0; first < count; first += most) {
            program.add(first, std::min(most, count - first), words_, copy_);
        }
        is_copied_ = program.copies_total() && count > 0;
    }

    const ScratchArray& words() const { return words_.words(); }

    /// Where the host reads the DeviceTotal soonest.
    Region total() const {
        return is_copied_ ? copy_.region()
                          : words().region().slice(counter_words, total_words, sizeof(std::uint32_t));
    }

private:
    static constexpr std::uint64_t total_words = sizeof(DeviceTotal) / sizeof(std::uint32_t);

    Zeros words_;
    ScratchArray copy_;
    bool is_copied_ = false;
};

Summation::Summation(const Queue& queue, std::span<const Operand> operands)
    : Summation{queue, operands,
                sum_tuning(queue.device().info(), operand_size(std::ranges::max(operands, {}, operand_size)),
                           operands.size() == 2)} {}

Summation::Summation(Queue queue, std::span<const Operand> operands, const SumTuning& tuning)
    : queue_{std::move(queue)}, operands_{operands.begin(), operands.end()}, tuning_{tuning} {}

void Summation::prepare() const {
    const SumProgram built{bound_terms(queue_, arrays_of(operands_, std::array<Region, 2>{}), 0), operands_,
                           tuning_};
}

ExactSum Summation::operator()(std::span<const Region> regions) const {
    return of(arrays_of(operands_, regions));
}

ExactSum Summation::of(std::span<const TypedInput> inputs) const {
    const std::uint64_t count = count_of_terms(inputs);
    const Run run{*this, bound_terms(queue_, inputs, count), count};
    DeviceTotal total;
    Access::read(queue_, run.total(), std::as_writable_bytes(std::span{&total, 1}));
    return ExactSum{total};
}

void Summation::into(const Destination& result, std::span<const TypedInput> inputs) const {
    const std::uint64_t count = count_of_terms(inputs);
    require_access(queue_, name_of_sum(inputs), result.element.region, Use::write);
    const Run run{*this, bound_terms(queue_, inputs, count), count};
    round_total(queue_, name_of_sum(inputs), run.words(), result.element);
}

} // namespace cleat::detail
