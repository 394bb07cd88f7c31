#include "apps/carve/gcode/expression.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numbers>

namespace cleat::carve {
namespace {

constexpr int deepest_nesting = 64;
constexpr double last_user_parameter = 5000;
constexpr double equality_slack = 1e-4;
constexpr double one_degree = std::numbers::pi / 180;

struct BinaryOperator {
    std::string_view name;
    int precedence;
    double (*apply)(double, double);
};

constexpr double truth(bool holds) {
    return holds ? 1 : 0;
}

double positive_remainder(double a, double b) {
    const double remainder = std::fmod(a, b);
    return remainder < 0 ? remainder + std::abs(b) : remainder;
}

constexpr std::array<BinaryOperator, 15> binary_operators{{
    {"**", 5, [](double a, double b) { return std::pow(a, b); }},
    {"*", 4, [](double a, double b) { return a * b; }},
    {"/", 4, [](double a, double b) { return a / b; }},
    {"MOD", 4, positive_remainder},
    {"+", 3, [](double a, double b) { return a + b; }},
    {"-", 3, [](double a, double b) { return a - b; }},
    {"EQ", 2, [](double a, double b) { return truth(std::abs(a - b) < equality_slack); }},
    {"NE", 2, [](double a, double b) { return truth(std::abs(a - b) >= equality_slack); }},
    {"GT", 2, [](double a, double b) { return truth(a > b); }},
    {"GE", 2, [](double a, double b) { return truth(a >= b); }},
    {"LT", 2, [](double a, double b) { return truth(a < b); }},
    {"LE", 2, [](double a, double b) { return truth(a <= b); }},
    {"AND", 1, [](double a, double b) { return truth(a != 0 && b != 0); }},
    {"OR", 1, [](double a, double b) { return truth(a != 0 || b != 0); }},
    {"XOR", 1, [](double a, double b) { return truth((a != 0) != (b != 0)); }},
}};

struct UnaryFunction {
    std::string_view opening;
    double (*apply)(double);
};

constexpr std::array<UnaryFunction, 12> unary_functions{{
    {"ABS[", [](double a) { return std::abs(a); }},
    {"ACOS[", [](double a) { return std::acos(a) / one_degree; }},
    {"ASIN[", [](double a) { return std::asin(a) / one_degree; }},
    {"COS[", [](double a) { return std::cos(a * one_degree); }},
    {"EXP[", [](double a) { return std::exp(a); }},
    {"FIX[", [](double a) { return std::floor(a); }},
    {"FUP[", [](double a) { return std::ceil(a); }},
    {"LN[", [](double a) { return std::log(a); }},
    {"ROUND[", [](double a) { return std::round(a); }},
    {"SIN[", [](double a) { return std::sin(a * one_degree); }},
    {"SQRT[", [](double a) { return std::sqrt(a); }},
    {"TAN[", [](double a) { return std::tan(a * one_degree); }},
}};

} // namespace

bool ValueReader::take(std::string_view expected) {
    const bool is_next = rest_.starts_with(expected);
    rest_.remove_prefix(is_next ? expected.size() : 0);
    return is_next;
}

void ValueReader::expect(std::string_view expected) {
    if (!take(expected)) {
        throw Error{fmt::format("an expression lacks a '{}'", expected)};
    }
}

double ValueReader::value(std::string_view owner) {
    if (++nesting_ > deepest_nesting) {
        throw Error{fmt::format("an expression is nested over {} deep", deepest_nesting)};
    }
    const double result = operand(owner);
    --nesting_;
    return result;
}

double ValueReader::operand(std::string_view owner) {
    if (take("-")) {
        return -value(owner);
    }
    if (take("+")) {
        return value(owner);
    }
    if (take("[")) {
        return bracketed();
    }
    if (take("#")) {
        return parameter();
    }
    const bool may_be_function = !rest_.empty() && rest_.front() >= 'A';
    const std::optional<double> result = may_be_function ? function() : std::nullopt;
    return result ? *result : number(owner);
}

double ValueReader::number(std::string_view owner) {
    const char* const end = std::ranges::find_if(
        rest_, [](char letter) { return letter != '.' && (letter < '0' || letter > '9'); });
    const std::string_view digits{rest_.data(), end};
    if (digits.empty()) {
        throw Error{fmt::format("{} has no number", owner), "give it one, or remove it"};
    }
    double result = 0;
    const auto [stop, error] = std::from_chars(digits.data(), end, result);
    if (stop != end || error != std::errc{}) {
        throw Error{fmt::format("{} has '{:.40}', which is not a number", owner, digits)};
    }
    rest_.remove_prefix(digits.size());
    return result;
}

std::string ValueReader::parameter_name() {
    if (rest_.starts_with('<')) {
        const std::string_view name = rest_.substr(0, rest_.find('>'));
        rest_.remove_prefix(name.size());
        expect(">");
        return fmt::format("#{}>", name);
    }
    const double index = value("#");
    if (index < 1 || index > last_user_parameter || std::abs(index - std::round(index)) > equality_slack) {
        throw Error{fmt::format("the parameter #{:g} is not supported", index),
                    "use #1 to #5000 or a name: those above hold the state of a real machine"};
    }
    return fmt::format("#{:.0f}", index);
}

double ValueReader::parameter() {
    const std::string name = parameter_name();
    if (const auto found = parameters_.find(name); found != parameters_.end()) {
        return found->second;
    }
    if (name.ends_with('>')) {
        throw Error{fmt::format("the parameter {} has no value", name), "set it on an earlier line"};
    }
    machine_.warn(fmt::format("the parameter {} was never set, and counts as 0", name));
    return 0;
}

double ValueReader::bracketed() {
    const double result = expression(1);
    expect("]");
    return result;
}

/// All operators group from the left, ** too.
double ValueReader::expression(int least_precedence) {
    double left = value("an expression");
    while (true) {
        const auto* const next = std::ranges::find_if(
            binary_operators, [&](const BinaryOperator& known) { return rest_.starts_with(known.name); });
        if (next == binary_operators.end() || next->precedence < least_precedence) {
            return left;
        }
        take(next->name);
        const double right = expression(next->precedence + 1);
        const double result = next->apply(left, right);
        if (!std::isfinite(result)) {
            throw Error{fmt::format("[{:g} {} {:g}] has no finite value", left, next->name, right)};
        }
        left = result;
    }
}

std::optional<double> ValueReader::function() {
    if (take("ATAN[")) {
        const double rise = bracketed();
        expect("/[");
        return std::atan2(rise, bracketed()) / one_degree;
    }
    if (take("EXISTS[#")) {
        const std::string name = parameter_name();
        expect("]");
        return truth(!name.ends_with('>') || parameters_.contains(name));
    }
    for (const UnaryFunction& known : unary_functions) {
        if (take(known.opening)) {
            const double argument = bracketed();
            const double result = known.apply(argument);
            if (!std::isfinite(result)) {
                throw Error{fmt::format("{}{:g}] has no finite value", known.opening, argument)};
            }
            return result;
        }
    }
    return std::nullopt;
}

} // namespace cleat::carve
