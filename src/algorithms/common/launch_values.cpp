#include "algorithms/common/launch_values.hpp"

#include "core/access.hpp"
#include "core/queue_state.hpp"

namespace cleat::detail {
namespace {

/// Turns values into arguments, which refer to them and to this object.
class LaunchBinder {
public:
    explicit LaunchBinder(std::size_t most_arguments) { arguments_.reserve(most_arguments); }

    void operator()(const TypedRegion& array) {
        Region& buffer = buffers_.at(buffer_count_++);
        buffer = array.region.whole();
        add_buffer(buffer, array.type);
        add_number(array.region.offset() / array.type.size);
    }

    void operator()(const ScratchArray* scratch) { add_buffer(scratch->region(), scratch->type()); }

    void operator()(Zeros* zeros) {
        (*this)(&zeros->words());
        (*this)(&zeros->next_words());
        add_number(zeros->next_words().region().size() / sizeof(std::uint32_t));
    }

    template <typename Plain>
    void operator()(const Plain& value) {
        arguments_.push_back(argument_of(value));
    }

    void add_bound(const Terms& terms, const std::optional<FaultWatch::Armed>& faults) {
        for (const BoundSlot& slot : terms.slots) {
            if (slot.array) {
                add_buffer(slot.array->region, slot.array->type);
            } else {
                (*this)(slot.number);
            }
        }
        if (faults) {
            add_buffer(faults->slot.claim, uint32_type);
            add_buffer(faults->slot.report, uint64_type);
            (*this)(faults->first_place);
        } else if (terms.slots.empty()) {
            add_number(0);
        }
    }

    std::span<const Argument> arguments() const { return arguments_; }

private:
    void add_buffer(const Region& region, const ValueType& type) {
        arguments_.push_back({.kind = Argument::Kind::view, .type = type, .region = &region});
        if (type.scalar == ElementType::float16) {
            arguments_.back().type.scalar = ElementType::uint16;
        }
    }

    void add_number(std::uint64_t number) { (*this)(numbers_.at(number_count_++) = number); }

    std::vector<Argument> arguments_;
    std::array<Region, 4> buffers_;
    std::array<std::uint64_t, 6> numbers_{};
    std::size_t buffer_count_ = 0;
    std::size_t number_count_ = 0;
};

} // namespace

void launch_with(const Queue& queue, const Kernel& kernel, std::uint64_t items, const Terms* terms,
                 const LaunchValues& values) {
    const std::optional<FaultWatch::Armed> faults =
        terms != nullptr && !terms->faults.empty()
            ? std::optional{Access::state(queue).faults().arm(queue, terms->faults)}
            : std::nullopt;
    LaunchBinder binder{2 * values.size() + (terms != nullptr ? terms->slots.size() + 4 : 1)};
    if (terms != nullptr) {
        binder.add_bound(*terms, faults);
    }
    for (const LaunchValue& value : values) {
        std::visit(binder, value);
    }
    Access::launch(queue, kernel, items, binder.arguments());
    for (const LaunchValue& value : values) {
        if (Zeros* const* zeros = std::get_if<Zeros*>(&value)) {
            (*zeros)->note_launch();
        }
    }
}

} // namespace cleat::detail
