// A number of the right size and the wrong type, which no driver can notice.
#include "check/rules/argument_type.hpp"

#include "check/rules/rules.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>

namespace cleat::check {
namespace {

template <typename Number>
Number number_in(std::string_view bytes) {
    Number number{};
    std::memcpy(&number, bytes.data(), sizeof number);
    return number;
}

/// An integer type and the floating-point type of its size.
template <typename Integer, typename Real>
struct TypePair {
    std::string_view integer;
    std::string_view real;
    Integer limit; ///< the magnitude below which a number counts as one that people pass

    /// As a Real, a small integer is subnormal, and a small negative one a NaN that no arithmetic makes.
    bool is_mistyped(std::string_view type, std::string_view before, std::string_view bytes) const {
        const auto whole = number_in<Integer>(bytes);
        if (whole > -limit && whole < limit) {
            return whole != 0 && type == real && !is_fading(before);
        }
        // The bits of 1 and 2 are also common as masks, sizes and patterns to fill with.
        const Real magnitude = std::abs(number_in<Real>(bytes));
        return type == integer && magnitude >= 3 && magnitude < 65536 && magnitude == std::trunc(magnitude);
    }

    /// A factor that shrinks from launch to launch becomes subnormal in earnest.
    static bool is_fading(std::string_view before) {
        const Real magnitude = before.size() == sizeof(Real) ? std::abs(number_in<Real>(before)) : 0;
        return magnitude > 0 && magnitude < std::sqrt(std::numeric_limits<Real>::min());
    }

    Finding describe(const Kernel& kernel, std::size_t index, std::string_view bytes) const {
        const bool wants_real = kernel.parameters[index].type == real;
        const std::string as_integer = fmt::format("{}", number_in<Integer>(bytes));
        const std::string as_real = fmt::format("{}", number_in<Real>(bytes));
        return {.rule = RuleId::argument_type,
                .severity = Severity::warning,
                .message =
                    fmt::format("{} of kernel '{}' is of type {}, and seems to be given the {} {}",
                                kernel.describe_parameter(index), kernel.name, wants_real ? real : integer,
                                wants_real ? integer : real, wants_real ? as_integer : as_real),
                .details = {{"value", "the kernel sees " + (wants_real ? as_real : as_integer)}},
                .help = fmt::format("clSetKernelArg copies bytes and converts nothing: pass the address of a "
                                    "cl_{}",
                                    wants_real ? real : integer),
                .kernel = kernel.name};
    }
};

constexpr TypePair<cl_int, cl_float> four_byte_types{"int", "float", 1 << 22};
constexpr TypePair<cl_long, cl_double> eight_byte_types{"long", "double", cl_long{1} << 40};

class ArgumentType final : public Rule {
public:
    explicit ArgumentType(Model& model) : model_{model} {}

    cl_int screen(Call& call) override {
        if (call.api() != Api::clSetKernelArg) {
            return CL_SUCCESS;
        }
        const auto kernel = call.object<Kernel>("kernel");
        const auto index = call.get<cl_uint>("arg_index");
        const auto* value = call.get<const char*>("arg_value");
        if (!kernel || index >= kernel->parameters.size() || value == nullptr) {
            return CL_SUCCESS;
        }
        const std::string_view bytes{value, call.get<std::size_t>("arg_size")};
        if (looks_mistyped(kernel->parameters[index], kernel->arguments[index], bytes)) {
            model_.reporter().report(
                finding_key(RuleId::argument_type, call.stack(), kernel->name, index), [&] {
                    Finding finding = bytes.size() == sizeof(cl_int)
                                          ? four_byte_types.describe(*kernel, index, bytes)
                                          : eight_byte_types.describe(*kernel, index, bytes);
                    finding.sites = {host_site("call", call.stack())};
                    return finding;
                });
        }
        return CL_SUCCESS;
    }

private:
    Model& model_;
};

} // namespace

bool looks_mistyped(const Parameter& parameter, const Argument& argument, std::string_view bytes) {
    if (parameter.address_space != CL_KERNEL_ARG_ADDRESS_PRIVATE || parameter.element_size != bytes.size()) {
        return false;
    }
    return bytes.size() == sizeof(cl_int)
               ? four_byte_types.is_mistyped(parameter.type, argument.bytes, bytes)
               : bytes.size() == sizeof(cl_long) &&
                     eight_byte_types.is_mistyped(parameter.type, argument.bytes, bytes);
}

std::unique_ptr<Rule> make_argument_type_rule(Model& model) {
    return std::make_unique<ArgumentType>(model);
}

} // namespace cleat::check
