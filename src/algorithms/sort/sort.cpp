#include "algorithms/sort/sorting.hpp"

#include <cleat/queue.hpp>

namespace cleat::detail {

void sort(const Queue& queue, const TypedRegion& keys, const std::optional<TypedRegion>& values,
          const SortOptions& options) {
    const std::string_view algorithm = values ? "sort_by_key" : "sort";
    const Sorting sorting{queue, algorithm, keys, as_bits(values.value_or(TypedRegion{.type = keys.type})),
                          options};
    if (values) {
        require_equal_sizes(algorithm, {"keys", keys}, {"values", *values});
    }
    require_arrays(queue, algorithm, {}, {{"keys", keys}, {"values", sorting.values}});
    if (keys.size() < 2) {
        return;
    }
    const DeviceInfo& device = queue.device().info();
    const std::uint64_t key_words = traits_of(keys.type).size / sizeof(std::uint32_t);
    if (keys.size() <= key_words * tuning_for(device).merged_keys * device.compute_units) {
        sort_by_merging(sorting);
    } else {
        sort_by_digits(sorting);
    }
}

} // namespace cleat::detail
