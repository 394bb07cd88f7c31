#include "check/kernels/sources.hpp"

#include "base/hash.hpp"

namespace cleat::check::kernels {
namespace {

std::string binary_key(std::string_view binary) {
    return base::fingerprint({"binary", binary});
}

ProgramSource join_sources(const std::vector<ProgramSource>& inputs) {
    ProgramSource whole;
    for (const ProgramSource& input : inputs) {
        if (input.units.empty()) {
            return {.absence = "a part of it was " + input.absence};
        }
        whole.units.insert(whole.units.end(), input.units.begin(), input.units.end());
    }
    return whole;
}

} // namespace

ProgramSource Sources::of(const Program& program, const std::vector<ProgramSource>& inputs) {
    if (!rewriter_.is_installed()) {
        return {.absence = "cleat was built without Clang's development files, or cleat-rewriter is missing"};
    }
    switch (program.origin) {
    case Program::Origin::binary:
        return recall(program);
    case Program::Origin::il:
        return {.absence = "loaded from an intermediate language"};
    case Program::Origin::built_in:
        return {.absence = "built into the device"};
    case Program::Origin::linked:
        return join_sources(inputs);
    case Program::Origin::source:
        break;
    }
    const auto unit = std::make_shared<SourceUnit>();
    unit->unit = {.source = program.source, .options = program.options};
    for (const Program::Header& header : program.headers) {
        unit->unit.headers.try_emplace(header.name, header.source);
    }
    try {
        if (may_include(unit->unit)) {
            std::error_code ignored;
            unit->unit.folder = std::filesystem::current_path(ignored).string();
            for (cl_device_id device : program.devices) {
                expand(*unit, {static_cast<cl_context>(program.context->handle), device});
            }
        }
    } catch (const CannotCheck& error) {
        return {.absence = error.what()};
    }
    return {.units = {unit}};
}

ProgramSource Sources::recall(const Program& program) {
    const std::string key = binary_key(program.binaries.empty() ? "" : program.binaries.front());
    if (const auto known = by_binary_.find(key); known != by_binary_.end()) {
        return known->second;
    }
    ProgramSource source{.absence = "loaded from a binary"};
    for (twin::Unit& unit : cache_.find<std::vector<twin::Unit>>(key).value_or(std::vector<twin::Unit>{})) {
        source.units.push_back(std::make_shared<SourceUnit>(SourceUnit{.unit = std::move(unit)}));
    }
    return source;
}

void Sources::remember(std::string_view binary, const ProgramSource& source) {
    const std::string key = binary_key(binary);
    if (source.units.empty() || !by_binary_.try_emplace(key, source).second) {
        return;
    }
    std::vector<twin::Unit> units;
    for (const auto& unit : source.units) {
        if (may_include(unit->unit)) {
            return; // a later run could read other files than the binary was made from
        }
        units.push_back(unit->unit);
    }
    cache_.keep(key, twin::encode(units));
}

const twin::Expansion& Sources::expand(SourceUnit& unit, Target target) {
    if (!unit.expansions.contains(target.device)) {
        unit.expansions.emplace(target.device,
                                rewriter_.expand(unit.unit, dialects_.of(target, unit.unit.options)));
    }
    return unit.expansions.at(target.device);
}

twin::Request Sources::request(const ProgramSource& source, Target target) {
    if (source.units.empty()) {
        throw CannotCheck{source.absence};
    }
    twin::Request request{.dialect = dialects_.of(target, source.units.front()->unit.options)};
    for (const auto& unit : source.units) {
        const twin::Expansion& expansion = expand(*unit, target);
        if (!expansion.error.empty()) {
            throw CannotCheck{expansion.error};
        }
        request.expansions.push_back(expansion);
        if (expansion.options != request.expansions.front().options) {
            throw CannotCheck{"its parts were compiled with different options"};
        }
    }
    return request;
}

bool Sources::reconsider(const ProgramSource& source, Target target) {
    bool has_learned = false;
    for (const auto& unit : source.units) {
        if (dialects_.learn(target, unit->unit.options, expand(*unit, target).assumed_unset)) {
            unit->expansions.erase(target.device);
            has_learned = true;
        }
    }
    return has_learned;
}

} // namespace cleat::check::kernels
