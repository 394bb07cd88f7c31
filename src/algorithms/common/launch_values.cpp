#include "algorithms/common/launch_values.hpp"

#include "core/access.hpp"

namespace cleat::detail {
namespace {

/// Turns values into arguments, which refer to them and to this object.
class LaunchBinder {
public:
    explicit LaunchBinder(std::size_t values) { arguments_.reserve(3 * values); }

    void operator()(const TypedRegion& array) {
        Region& buffer = buffers_.at(buffer_count_++);
        buffer = array.region.whole();
        add_buffer(buffer, array.type);
        add_number(array.region.offset() / traits_of(array.type).size);
    }

    void operator()(const ScratchArray* scratch) { add_buffer(scratch->region(), scratch->type()); }

    void operator()(Zeros* zeros) {
        (*this)(&zeros->words());
        (*this)(&zeros->next_words());
        add_number(zeros->next_words().region().size() / sizeof(std::uint32_t));
    }

    void operator()(const TypedValue& value) {
        arguments_.push_back({.type = scalar(value.type), .value = &value.bits});
    }

    template <typename Plain>
    void operator()(const Plain& value) {
        arguments_.push_back(argument_of(value));
    }

    std::span<const Argument> arguments() const { return arguments_; }

private:
    static ValueType scalar(ElementType type) { return {type, 1, traits_of(type).size}; }

    void add_buffer(const Region& region, ElementType type) {
        arguments_.push_back({.kind = Argument::Kind::view, .type = scalar(type), .region = &region});
    }

    void add_number(std::uint64_t number) { (*this)(numbers_.at(number_count_++) = number); }

    std::vector<Argument> arguments_;
    std::array<Region, 4> buffers_;
    std::array<std::uint64_t, 5> numbers_{};
    std::size_t buffer_count_ = 0;
    std::size_t number_count_ = 0;
};

} // namespace

void launch_with(const Queue& queue, const Kernel& kernel, std::uint64_t items, const LaunchValues& values) {
    LaunchBinder binder{values.size()};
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
