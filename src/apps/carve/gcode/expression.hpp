// Numbers, parameters and expressions, as LinuxCNC reads them.
#pragma once

#include "apps/carve/gcode/machine.hpp"

namespace cleat::carve {

/// By their names as written, such as "#12" and "#<DEPTH>".
using Parameters = std::map<std::string, double>;

/// Goes through a line in upper case, without blanks and comments. Faults throw Error.
class ValueReader {
public:
    ValueReader(std::string_view text, const Parameters& parameters, Machine& machine)
        : rest_{text}, parameters_{parameters}, machine_{machine} {}

    std::string_view rest() const { return rest_; }

    /// Passes `expected` if it comes next.
    bool take(std::string_view expected);

    /// A finite number, parameter, function or expression in brackets, for the word that `owner` names.
    double value(std::string_view owner);

    /// The name of the parameter whose # was just passed.
    std::string parameter_name();

private:
    double operand(std::string_view owner);
    double number(std::string_view owner);
    double parameter();
    double bracketed();
    double expression(int least_precedence);
    std::optional<double> function();
    void expect(std::string_view expected);

    std::string_view rest_;
    const Parameters& parameters_;
    Machine& machine_;
    int nesting_ = 0;
};

} // namespace cleat::carve
