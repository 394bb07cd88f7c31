#pragma once

#include "check/protocol/finding.hpp"

#include <filesystem>

namespace cleat::check {

/// Findings that the user has chosen not to see. docs/checker.md gives the file's format.
class Suppressions {
public:
    /// Throws, with the file and line, if the file is malformed.
    void load(const std::filesystem::path& path);

    /// Whether a finding with resolved sites is suppressed. It notes which lines were of use.
    bool hides(const Finding& finding);

    /// "FILE:LINE" of those that hid nothing.
    std::vector<std::string> unused() const;

private:
    struct Condition {
        std::string field;
        std::string pattern;
    };

    struct Entry {
        std::string place;
        std::string rule;
        std::vector<Condition> conditions;
        bool was_used = false;
    };

    static Entry parse(std::istream& words, std::string rule, const std::string& place);

    std::vector<Entry> entries_;
};

} // namespace cleat::check
