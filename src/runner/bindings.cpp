#include "runner/bindings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cleat::runner {
namespace {

/// For each name, the flags that mention it.
std::map<std::string, std::set<std::string>> flags_by_name(const Request& request) {
    std::map<std::string, std::set<std::string>> flags;
    const auto note = [&](const char* flag, const auto& map) {
        for (const auto& [name, value] : map) {
            flags[name].insert(flag);
        }
    };
    for (const InputFile& input : request.inputs) {
        flags[input.parameter].insert("--in");
    }
    note("--out", request.outputs);
    note("--set", request.values);
    note("--length", request.lengths);
    note("--local", request.locals);
    return flags;
}

struct Usage {
    std::vector<std::set<std::string>> combinations;
    std::string advice;
};

Usage usage_of(const Parameter& parameter) {
    if (parameter.space == Space::value) {
        return {{{"--set"}}, fmt::format("--set {}=VALUE", parameter.name)};
    }
    if (parameter.space == Space::local) {
        return {{{"--local"}}, fmt::format("--local {}=COUNT", parameter.name)};
    }
    if (parameter.is_const) {
        return {{{"--in"}}, fmt::format("--in {}=FILE", parameter.name)};
    }
    return {
        {{"--in"}, {"--out"}, {"--in", "--out"}, {"--out", "--length"}, {"--length"}},
        fmt::format("--in {0}=FILE, or --out {0}=FILE.npy with or without --length, or both --in and --out",
                    parameter.name)};
}

} // namespace

std::string name_as_written(const std::string& reported) {
    constexpr std::string_view prefix = "_cl_";
    return reported.starts_with(prefix) ? reported.substr(prefix.size()) : reported;
}

Signature as_written(Signature signature, const Request& request) {
    const auto flags = flags_by_name(request);
    if (signature.kernel != request.kernel) {
        signature.kernel = name_as_written(signature.kernel);
    }
    for (Parameter& parameter : signature.parameters) {
        const std::string name = name_as_written(parameter.name);
        if (!flags.contains(parameter.name) &&
            std::ranges::count(signature.parameters, name, &Parameter::name) == 0) {
            parameter.name = name;
        }
    }
    return signature;
}

void reject(const Signature& signature, const std::string& cause) {
    throw Mismatch{fmt::format("{}\n  kernel: {}", cause, describe(signature))};
}

void check_bindings(const Request& request, const Signature& signature) {
    auto flags = flags_by_name(request);
    for (const auto& [name, given] : flags) {
        if (std::ranges::count(signature.parameters, name, &Parameter::name) == 0) {
            reject(signature,
                   fmt::format("{} names '{}', but the kernel has no such parameter", *given.begin(), name));
        }
    }
    for (const Parameter& parameter : signature.parameters) {
        if (!parameter.type || (!parameter.type->scalar && parameter.space != Space::local)) {
            reject(
                signature,
                fmt::format("'{}' is not a number, a vector or an array of those, so it needs a host program",
                            describe(parameter)));
        }
        const std::set<std::string>& given = flags[parameter.name];
        const Usage usage = usage_of(parameter);
        if (std::ranges::count(usage.combinations, given) == 0) {
            reject(signature,
                   fmt::format("'{}' {}: give it {}", describe(parameter),
                               given.empty() ? "is missing"
                                             : fmt::format("does not take {}", fmt::join(given, " with ")),
                               usage.advice));
        }
    }
}

} // namespace cleat::runner
