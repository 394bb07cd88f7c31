#include "algorithms/expressions/sizes.hpp"
#include "algorithms/sort/sorting.hpp"
#include "algorithms/transform/assignment.hpp"
#include "core/access.hpp"

#include <bit>

namespace cleat::detail {
namespace {

/// Sets records[i] to source[order[i]]. Neighbouring work-items move neighbouring words, of up to 16 bytes.
void gather_records(const Queue& queue, std::string_view algorithm, const Region& source,
                    const TypedRegion& order, const TypedRegion& records) {
    const std::size_t unit = std::size_t{1} << std::min(4, std::countr_zero(records.type.size));
    const ValueType word = unit == 16 ? ValueType{ElementType::uint32, 4, unit} : bits_of_size(unit);
    const std::string words = std::to_string(records.type.size / unit);
    Formula formula{.expression = "source[order[i / " + words + "] * " + words + "UL + i % " + words + "]",
                    .has_signed_index = false,
                    .is_trusted = true};
    Access::add(formula.expression,
                {.name = "source", .kind = Binding::Kind::array, .input = TypedRegion{source, word}});
    Access::add(formula.expression, {.name = "order", .kind = Binding::Kind::array, .input = order});
    assign_for(algorithm, queue, {records.region, word},
               {std::make_shared<Formula>(std::move(formula)), word});
}

void sort_by_formula(const Queue& queue, std::string_view algorithm, const TypedInput& keys,
                     const TypedRegion& values, const SortOptions& options) {
    const ScratchArray computed{queue, algorithm, keys.type,
                                common_size(algorithm, {{"keys", keys}, {"values", values}})};
    assign_for(algorithm, queue, computed.array(), keys);
    sort_with_values(queue, algorithm, computed.array(), values, options, sort_whole);
}

} // namespace

void sort_with_values(const Queue& queue, std::string_view algorithm, const TypedRegion& keys,
                      const std::optional<TypedRegion>& values, const SortOptions& options,
                      const std::function<void(const Sorting&)>& sort) {
    const TypedRegion moved = values.value_or(TypedRegion{.type = keys.type});
    if (values) {
        common_size(algorithm, {{"keys", keys}, {"values", *values}});
    }
    require_writable(queue, algorithm, {{"keys", keys}, {"values", moved}});
    if (const std::size_t size = moved.type.size;
        size <= sizeof(std::uint64_t) && std::has_single_bit(size)) {
        return sort({queue, algorithm, keys, {moved.region, bits_of_size(size)}, options});
    }
    const ScratchArray order{queue, algorithm, keys.size() > UINT32_MAX ? uint64_type : uint32_type,
                             keys.size()};
    const ScratchArray unsorted{queue, algorithm, moved.type, keys.size()};
    assign_for(algorithm, queue, order.array(), counting(order.type()));
    Access::copy(queue, moved.region, unsorted.region());
    sort({queue, algorithm, keys, order.array(), options});
    gather_records(queue, algorithm, unsorted.region(), order.array(), moved);
}

void sort_whole(const Sorting& sorting) {
    const std::uint64_t count = sorting.keys.size();
    if (count < 2) {
        return;
    }
    const DeviceInfo& device = sorting.queue.device().info();
    if (count <= sorting.keys.type.size * tuning_for(device).merged_keys * device.compute_units /
                     sizeof(std::uint32_t)) {
        sort_by_merging(sorting);
    } else {
        sort_by_digits(sorting);
    }
}

void sort(const Queue& queue, const TypedInput& keys, const std::optional<TypedRegion>& values,
          const SortOptions& options) {
    const std::string_view algorithm = values ? "sort_by_key" : "sort";
    if (keys.formula) {
        sort_by_formula(queue, algorithm, keys, *values, options);
    } else {
        sort_with_values(queue, algorithm, {keys.region, keys.type}, values, options, sort_whole);
    }
}

void sort_by(const Queue& queue, const TypedRegion& records, const ValueType& key_type, const Expression& key,
             const SortOptions& options) {
    const TypedInput operand{records};
    sort_by_formula(queue, "sort_by", mapped(key_type, key, {&operand, 1}, records.size()), records, options);
}

} // namespace cleat::detail
