#pragma once

#include "check/protocol/rule_id.hpp"

#include <span>
#include <string>
#include <string_view>

namespace cleat::check {

struct RuleEntry {
    RuleId id;
    const char* severity;
    const char* summary;
    const char* explanation; ///< Markdown that reads well as plain text
};

std::span<const RuleEntry> rule_catalog();

/// Null for a name that is no rule's.
const RuleEntry* find_rule(std::string_view name);

/// A rule's section of docs/rules.md.
std::string explain_rule(const RuleEntry& rule);

/// All of docs/rules.md.
std::string explain_all_rules();

} // namespace cleat::check
