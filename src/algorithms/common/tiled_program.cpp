#include "algorithms/common/tiled_program.hpp"

#include "core/access.hpp"
#include "core/program_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

namespace cleat::detail {
namespace {

std::uint64_t items_in(const TileShape& shape, Traversal traversal, std::size_t element_size) {
    const std::uint64_t items =
        std::max<std::uint64_t>(1, shape.words * sizeof(std::uint32_t) / element_size);
    const bool must_be_odd = traversal == Traversal::runs && shape.group_size > 1;
    return must_be_odd && items % 2 == 0 ? items - 1 : items;
}

/// Turns values into arguments, which refer to them and to this object.
class LaunchBinder {
public:
    void operator()(const TypedRegion& array) {
        add_buffer(array);
        (*this)(offsets_.emplace_back(array.region.offset() / traits_of(array.type).size));
    }

    void operator()(const ScratchArray* scratch) { add_buffer(scratch->array()); }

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

    void add_buffer(const TypedRegion& array) {
        arguments_.push_back({.kind = Argument::Kind::view,
                              .type = scalar(array.type),
                              .region = &buffers_.emplace_back(array.region.whole())});
    }

    std::vector<Argument> arguments_;
    std::deque<Region> buffers_;
    std::deque<std::uint64_t> offsets_;
};

} // namespace

TiledProgram::TiledProgram(const Queue& queue, std::string_view algorithm, std::string_view source,
                           TileShape Tuning::*shape, Traversal traversal, std::size_t element_size)
    : queue_{queue}, algorithm_{algorithm}, source_{source}, tuning_{tuning_for(queue.device().info())},
      group_size_{(tuning_.*shape).group_size}, tile_size_{group_size_ * items_in(tuning_.*shape, traversal,
                                                                                  element_size)} {
    define("GROUP_SIZE", group_size_);
    define("ITEMS", tile_size_ / group_size_);
    define("PTX", tuning_.ptx ? 1 : 0);
    if (const unsigned registers = (tuning_.*shape).registers; registers != 0) {
        flags_ += fmt::format(" -cl-nv-maxrregcount={}", registers);
    }
}

void TiledProgram::define(std::string_view macro, std::string_view value) {
    flags_ += fmt::format(" -D {}={}", macro, value);
}

void TiledProgram::define(std::string_view macro, std::uint64_t value) {
    define(macro, std::to_string(value));
}

void TiledProgram::define(std::string_view macro, ElementType type) {
    require_type(type);
    define(macro, traits_of(type).opencl_name);
    define(fmt::format("{}_BITS", macro), traits_of(bits_of(type)).opencl_name);
}

void TiledProgram::define_order(ElementType key, bool descending) {
    define("KEY", bits_of(key));
    define("KEY_IS_FLOAT", traits_of(key).is_floating ? 1 : 0);
    define("KEY_IS_SIGNED", traits_of(key).is_signed ? 1 : 0);
    define("DESCENDING", descending ? 1 : 0);
}

void TiledProgram::define_streaming(const TypedRegion& output, std::span<const TypedRegion> inputs) {
    // In place, each line is read anyway. Processors stream no store of under four bytes.
    const bool in_place = std::ranges::any_of(inputs, [&](const TypedRegion& input) {
        return input.region.native() == output.region.native() &&
               input.region.offset() == output.region.offset();
    });
    const bool is_large = output.region.size() >= tuning_.streaming_size;
    define("STREAMING", is_large && !in_place && traits_of(output.type).size >= 4 ? 1 : 0);
}

void TiledProgram::define(UserFunction function) {
    for (const Variable& variable : function.variables) {
        require_type(variable.type);
    }
    function_ = std::move(function);
}

Shares TiledProgram::shares(std::uint64_t count) const {
    // Enough groups to keep every unit busy to the end. The upper bound keeps loops and counters short.
    constexpr std::uint64_t groups_per_unit = 32;
    constexpr std::uint64_t most_tiles = 64;
    const std::uint64_t wanted_groups = groups_per_unit * queue_.device().info().compute_units;
    const std::uint64_t share = std::clamp<std::uint64_t>(tiles(count) / wanted_groups, 1, most_tiles);
    return {.groups = (tiles(count) + share - 1) / share, .tiles = share};
}

ElementType TiledProgram::index_type(std::uint64_t count) const {
    return tuning_.wide_indexes || count > UINT32_MAX ? ElementType::uint64 : ElementType::uint32;
}

void TiledProgram::run(std::string_view kernel, std::uint64_t groups, const LaunchValues& values) const {
    LaunchBinder binder;
    for (const LaunchValue& value : values) {
        std::visit(binder, value);
    }
    Access::launch(queue_, build(kernel), groups * group_size_, binder.arguments());
}

void TiledProgram::require_type(ElementType type) const {
    const DeviceInfo& device = queue_.device().info();
    if (type == ElementType::float64 && !device.has_doubles) {
        throw Error{fmt::format("{}: '{}' cannot compute with doubles", algorithm_, device.name),
                    "use float, or another device"};
    }
}

Kernel TiledProgram::build(std::string_view kernel) const {
    if (!function_) {
        return library_kernel(queue_, source_, flags_, kernel);
    }
    try {
        return library_kernel(queue_, function_->source + std::string{source_}, flags_, kernel);
    } catch (const Error& error) {
        if (error.status() != CL_BUILD_PROGRAM_FAILURE) {
            throw;
        }
        std::string_view log = error.what();
        log = log.substr(0, log.find_last_not_of('\n') + 1);
        throw Error{
            fmt::format("{}: with the expression '{}', {}", algorithm_, function_->text, log),
            fmt::format("write one OpenCL C expression, with no semicolon; it can use {}\n"
                        "        where a call is ambiguous, cast its arguments, as in sqrt((float)x)\n"
                        "        Expression::with(name, value) adds a name",
                        declare_all(function_->variables)),
            error.status()};
    }
}

} // namespace cleat::detail
