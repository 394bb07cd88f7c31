// tune_sum [COUNT]: times the sum kernel with each tuning value changed in turn, for
// src/algorithms/sum/tuning.cpp.
#include "algorithms/sum/summation.hpp"
#include "datasets.hpp"
#include "measure.hpp"

namespace cleat::bench {
namespace {

using detail::SumTuning;

struct Variant {
    std::string name;
    SumTuning tuning;
};

std::vector<Variant> variants_for(const DeviceInfo& device) {
    const SumTuning current = detail::sum_tuning(device, sizeof(double), false);
    std::vector<Variant> variants{{"current", current}};
    const auto vary = [&](const char* name, std::uint32_t SumTuning::*field,
                          std::initializer_list<std::uint32_t> values) {
        for (const std::uint32_t value : values) {
            if (value != current.*field) {
                variants.push_back({fmt::format("{} {}", name, value), current});
                variants.back().tuning.*field = value;
            }
        }
    };
    vary("steps", &SumTuning::steps, {4, 8, 16});
    vary("depth", &SumTuning::depth, {2, 3});
    vary("slack_bits", &SumTuning::slack_bits, {3, 8, 12, 20});
    if (device.kind != DeviceKind::cpu) {
        vary("group_size", &SumTuning::group_size, {128, 256, 512});
        vary("copies", &SumTuning::copies, {16, 32});
        vary("groups_per_unit", &SumTuning::groups_per_unit, {24, 60, 120});
    } else if (current.prefetch_bytes != 0) {
        vary("prefetch_bytes", &SumTuning::prefetch_bytes, {0, 1024, 2048, 4096, 8192});
    }
    return variants;
}

void compare_variants(const Queue& queue, const Buffer<double>& values) {
    const std::array operands{detail::Operand{detail::ElementType::float64}};
    const std::array regions{detail::region_of(values)};
    const std::vector<Variant> variants = variants_for(queue.device().info());
    std::vector<std::vector<std::string>> rows(variants.size());
    for (std::size_t dataset = 0; dataset < dataset_names.size(); ++dataset) {
        generate_dataset(queue, values, dataset);
        const double expected = detail::Summation{queue, operands}(regions).to_double();
        for (std::size_t index = 0; index < variants.size(); ++index) {
            const detail::Summation summation{queue, operands, variants[index].tuning};
            const auto checked_sum = [&] {
                require(summation(regions).to_double() == expected, variants[index].name);
            };
            rows[index].push_back(milliseconds(median_seconds({checked_sum}, 3).front()));
        }
    }
    std::vector<std::string> columns{dataset_names.begin(), dataset_names.end()};
    columns.emplace_back("Variant");
    print_header(columns);
    for (std::size_t index = 0; index < variants.size(); ++index) {
        rows[index].push_back(variants[index].name);
        print_row(rows[index]);
    }
}

} // namespace

void run(const Queue& queue, const Arguments& arguments) {
    compare_variants(queue, allocate_dataset(queue, arguments));
}

} // namespace cleat::bench
