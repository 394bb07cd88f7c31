// Which columns of a table are features.
#pragma once

#include "io/table_reader.hpp"

namespace cleat::som {

enum class Role : std::uint8_t { feature, label, ignored };
inline constexpr std::array role_names{"feature", "label", "ignored"};

struct Column {
    std::string name; ///< empty where the data gives none
    Role role = Role::feature;
};

/// What the user says. A column is a name, or a number from 1.
struct ColumnChoice {
    std::string label;
    std::vector<std::string> ignored;
};

/// Indexes of a table's columns.
struct ColumnPlan {
    std::vector<std::size_t> features; ///< in the map's order
    std::optional<std::size_t> label;
    std::vector<std::string> warnings;
};

/// `trained_on` is empty for training. Otherwise the features are found by their names where both sides have
/// them, and else by their places.
ColumnPlan plan_columns(io::TableReader& table, const ColumnChoice& choice,
                        std::span<const Column> trained_on);

/// Empty where a feature has none.
std::vector<std::string> feature_names(std::span<const Column> columns);

} // namespace cleat::som
