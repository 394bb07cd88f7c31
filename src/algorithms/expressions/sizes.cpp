#include "algorithms/expressions/sizes.hpp"

#include "algorithms/expressions/text.hpp"
#include "base/units.hpp"
#include "core/access.hpp"

#include <fmt/format.h>

namespace cleat::detail {
namespace {

constexpr std::string_view giving_a_count = "give it a count, as in cleat::Lazy<float>{count, \"...\"}";

std::optional<std::uint64_t> known_size(const Formula& formula) {
    if (formula.count) {
        return formula.count;
    }
    const std::string& text = Access::text(formula.expression);
    const ScannedText scanned{text, Access::sources(formula.expression)};
    std::optional<NamedSize> first;
    for (const Binding& binding : Access::bindings(formula.expression)) {
        if (binding.kind != Binding::Kind::array || !scanned.use_of(binding.name).is_read_at_i) {
            continue;
        }
        const NamedSize array{binding.name, binding.input};
        if (first && array.size && array.size != first->size) {
            throw Error{fmt::format("'{}' reads '{}' and '{}' at [i], but they have {} and {}", text,
                                    first->name, array.name, base::with_commas(*first->size),
                                    base::counted(*array.size, "element")),
                        fmt::format("slice() the larger one, or {}", giving_a_count)};
        }
        first = first || !array.size ? first : array;
    }
    return first ? first->size : std::nullopt;
}

} // namespace

std::optional<std::uint64_t> known_size(const TypedInput& input) {
    return input.formula ? known_size(*input.formula) : input.region.size() / input.type.size;
}

std::uint64_t size_of(const Formula& formula) {
    const std::optional<std::uint64_t> size = known_size(formula);
    if (!size) {
        throw Error{
            fmt::format("'{}' has no size, since it reads no array at [i]", Access::text(formula.expression)),
            std::string{giving_a_count}};
    }
    return *size;
}

std::uint64_t common_size(std::string_view algorithm, std::initializer_list<NamedSize> arrays) {
    const NamedSize* first = nullptr;
    for (const NamedSize& array : arrays) {
        if (first != nullptr && array.size && array.size != first->size) {
            throw Error{fmt::format("{}: '{}' has {}, but '{}' has {}", algorithm, first->name,
                                    base::counted(*first->size, "element"), array.name,
                                    base::with_commas(*array.size)),
                        "both need the same size: slice() the larger one"};
        }
        first = first == nullptr && array.size ? &array : first;
    }
    if (first == nullptr) {
        throw Error{fmt::format("{}: '{}' has no size, since it reads no array at [i]", algorithm,
                                arrays.begin()->name),
                    std::string{giving_a_count}};
    }
    return *first->size;
}

} // namespace cleat::detail
