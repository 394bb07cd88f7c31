#pragma once

#include <cleat/expression.hpp>

#include <optional>

namespace cleat {

namespace detail {

struct Formula {
    Expression expression;
    std::optional<std::uint64_t> count;
    bool has_signed_index = true;
    bool is_condition = false; ///< any result but zero becomes 1
    bool is_trusted = false;   ///< the library knows that its indexes are in range
};

std::uint64_t size_of(const Formula& formula);

} // namespace detail

/// An array that is never stored: an algorithm computes element `i` as it reads it. Whatever reads a view
/// also reads this:
///
///     cleat::sum(queue, cleat::Lazy<double>{"m[i] * v[i] * v[i] / 2"}.with("m", masses).with("v", speeds));
///
/// `i` is a signed long. It keeps its arrays alive, and sees their values at the time of each use.
template <typename T>
requires detail::Writable<T>
class Lazy : public detail::Readable<T> {
public:
    /// As long as the arrays that the text reads at `[i]`. With none, it is as long as the other arrays of
    /// the call that it is given to.
    explicit Lazy(Expression expression) : Lazy{detail::Formula{std::move(expression)}, nullptr} {}

    Lazy(detail::Count count, Expression expression)
        : Lazy{detail::Formula{std::move(expression), count}, nullptr} {}

    /// As in Expression.
    template <typename Value>
    [[nodiscard]] Lazy with(std::string name, const Value& value) const {
        return {{this->formula_->expression.with(std::move(name), value), this->formula_->count}, nullptr};
    }

    [[nodiscard]] Lazy with_source(std::string_view source) const {
        return {{this->formula_->expression.with_source(source), this->formula_->count}, nullptr};
    }

    /// Throws if it has no size of its own.
    std::uint64_t size() const { return detail::size_of(*this->formula_); }

    /// Moving copies, so that no Lazy is left without its text.
    Lazy(const Lazy&) = default;
    Lazy& operator=(const Lazy&) = default;

private:
    Lazy(detail::Formula formula, std::nullptr_t /*private*/)
        : detail::Readable<T>{{}, std::make_shared<const detail::Formula>(std::move(formula))} {}
};

} // namespace cleat
