// All that a call gives an algorithm to read: arrays, formulas, expressions and constants. They become kernel
// parameters and OpenCL C; bound.cl shows how a kernel uses them.
#pragma once

#include "algorithms/common/arrays.hpp"
#include "algorithms/expressions/term.hpp"
#include "algorithms/expressions/text.hpp"

namespace cleat::detail {

/// Which elements of an input go into result i.
enum class Reading { in_order, anywhere };

/// It refers to what it is given, and all names are literals.
class Bindings {
public:
    Bindings(const Queue& queue, std::string_view algorithm);

    /// Defines name_at(index), for an index below `count`.
    void add_input(std::string_view name, const TypedInput& input, std::uint64_t count,
                   Reading reading = Reading::in_order);

    /// The same, with the elements' bits taken as another type of their size. An array then needs no support
    /// for its own type.
    void add_input_as(const ValueType& type, std::string_view name, const TypedInput& input,
                      std::uint64_t count, Reading reading = Reading::in_order);

    /// Defines condition(x, index).
    void add_condition(const Expression& condition, const ValueType& element, std::uint64_t count);

    /// Defines operation(a, b).
    void add_operation(const Expression& operation, const ValueType& element);

    void add_constant(std::string_view macro, const AnyValue& value);

    /// Defines a place for report_fault().
    void add_fault(std::string_view macro, FaultText text);

    /// Throws unless the queue may write the outputs, and none overlaps another or anything added so far.
    void require_outputs(std::initializer_list<NamedArray> outputs,
                         InPlace in_place = InPlace::refused) const;

    /// The arrays that the inputs read in order.
    std::vector<TypedRegion> streamed_arrays() const;

    /// The size of the widest of their elements, or `least`.
    std::size_t widest_streamed(std::size_t least) const;

    /// Appends all that decides the source.
    void append_key(std::string& key) const;

    /// Throws if the device cannot take these types or so many parameters.
    void require_support() const;

    /// The error of a failed build, with the user's expressions and their names.
    Error blamed_on_expressions(const Error& failure) const;

    const Queue& queue() const { return queue_; }
    std::string_view algorithm() const { return algorithm_; }
    const Terms& terms() const { return terms_; }

private:
    /// How some term comes to be read.
    struct Route {
        std::string_view name;
        std::uint64_t count;
        bool is_only_at_i;
    };

    struct ArrayRead {
        std::string_view name;
        TypedRegion array;
        bool is_only_at_i;
    };

    std::size_t add_readable(const TypedInput& input, const Route& route);
    std::size_t add_array(const TypedRegion& array, const Route& route);
    std::size_t add_value(const AnyValue& value);
    std::size_t add_expression(Term term, const Route& route, bool is_trusted = false);
    NamedTerm add_subscripted(const Binding& binding, const Term& reader, const NameUse& use,
                              const Route& route, bool is_trusted);
    std::size_t add_number(std::uint64_t number);
    std::size_t add_term(Term term);

    const Queue& queue_;
    std::string_view algorithm_;
    Terms terms_;
    std::vector<ArrayRead> reads_;
};

/// An input whose element i is `expression`, in which `x` and then `y` are the operands' elements.
TypedInput mapped(const ValueType& result, const Expression& expression, std::span<const TypedInput> operands,
                  std::uint64_t count, bool is_condition = false);

void append_key(std::string& key, const ValueType& type);

template <typename Plain>
void append_bytes(std::string& key, const Plain& value) {
    key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

} // namespace cleat::detail
