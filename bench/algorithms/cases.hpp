// Choosing cases, making their inputs and comparing their results.
#pragma once

#include "tasks.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace cleat::bench {

/// The cases that fit `words`: names of tasks, types and data, and counts such as 3e6. Where no word of one
/// kind is given, all of that kind are taken; for counts, those are `usual_counts`. The word "further"
/// chooses the second sweep.
std::vector<Case> cases_named(std::span<const std::string> words, std::vector<std::size_t> usual_counts);

/// As in "sort float random".
std::string name_of(const Case& work);

/// The bytes that an array needs for any of the cases.
std::size_t capacity_for(std::span<const Case> cases);

/// How often to time a case in one turn.
inline std::size_t runs_for(const Case& work) {
    return std::clamp<std::size_t>(30'000'000 / work.count, 1, 15);
}

/// The host's memory for inputs and results.
class Workbench {
public:
    explicit Workbench(std::size_t capacity) : one_(capacity), other_(capacity) {}

    /// Gives each library the inputs. Returns the case with its number of segments.
    Case load(Case work, std::span<Library* const> libraries);

    struct Outcome {
        Library& library;
        const Entry& entry;
    };

    /// Totals of floats may differ by their rounding. All else has to be equal.
    bool agree(const Case& work, const Outcome& ours, const Outcome& theirs);

private:
    std::vector<std::byte> one_;
    std::vector<std::byte> other_;
};

} // namespace cleat::bench
