#include "apps/som/files/columns.hpp"

#include "io/cell_text.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace cleat::som {
namespace {

bool has_names(const io::TableReader& table) {
    return !std::ranges::all_of(table.columns(), &std::string::empty, &io::TableColumn::name);
}

ColumnPlan plan_by_choice(io::TableReader& table, const ColumnChoice& choice) {
    const std::vector<io::TableColumn>& columns = table.columns();
    ColumnPlan plan;
    if (!choice.label.empty()) {
        plan.label = table.find_column(choice.label, "--label");
    }
    std::vector<bool> ignored(columns.size());
    for (const std::string& name : choice.ignored) {
        ignored[table.find_column(name, "--ignore")] = true;
    }
    for (std::size_t index = 0; index < columns.size(); ++index) {
        if (ignored[index] || index == plan.label || columns[index].use == io::ColumnUse::ignored) {
            continue;
        }
        // pandas and R write the names of their rows into a first column that has no name itself.
        const bool names_rows = index == 0 && columns[index].name.empty() && has_names(table);
        if (names_rows) {
            plan.warnings.push_back(fmt::format(
                "column 1 of {} has no name, so it is taken for the rows' names and not for a feature",
                table.name()));
        }
        if (names_rows || columns[index].use == io::ColumnUse::key) {
            plan.label = plan.label.value_or(index);
        } else {
            plan.features.push_back(index);
        }
    }
    return plan;
}

ColumnPlan plan_by_place(std::span<const Column> trained_on) {
    ColumnPlan plan;
    for (std::size_t index = 0; index < trained_on.size(); ++index) {
        if (trained_on[index].role == Role::feature) {
            plan.features.push_back(index);
        } else if (trained_on[index].role == Role::label) {
            plan.label = index;
        }
    }
    return plan;
}

ColumnPlan plan_by_name(io::TableReader& table, std::span<const Column> trained_on) {
    std::map<std::wstring, std::vector<std::size_t>> indexes_by_key;
    for (std::size_t index = 0; index < table.columns().size(); ++index) {
        indexes_by_key[io::fold_case(table.columns()[index].name)].push_back(index);
    }
    ColumnPlan plan;
    for (const Column& column : trained_on) {
        const std::vector<std::size_t>& indexes = indexes_by_key[io::fold_case(column.name)];
        const std::size_t count = indexes.size();
        if (column.role == Role::feature && count != 1) {
            throw Error{fmt::format("the map was trained on a feature named {}, and {} has {} of that name",
                                    io::excerpt(column.name), table.name(),
                                    count == 0 ? "no column" : "several columns"),
                        "name the columns as they were named in training"};
        }
        if (column.role == Role::feature) {
            plan.features.push_back(indexes.front());
        } else if (column.role == Role::label && count == 1) {
            plan.label = indexes.front();
        }
    }
    return plan;
}

} // namespace

ColumnPlan plan_columns(io::TableReader& table, const ColumnChoice& choice,
                        std::span<const Column> trained_on) {
    ColumnPlan chosen = plan_by_choice(table, choice);
    const bool has_choice = !choice.label.empty() || !choice.ignored.empty();
    const bool same_names =
        std::ranges::equal(table.columns(), trained_on, {}, &io::TableColumn::name, &Column::name);
    const std::vector<std::string> wanted = feature_names(trained_on);
    const bool both_named =
        has_names(table) && !wanted.empty() && std::ranges::none_of(wanted, &std::string::empty);
    const bool same_places = table.columns().size() == trained_on.size() && (same_names || !has_names(table));
    const bool keeps_places = same_places && (!has_choice || both_named);
    if (!keeps_places && !both_named) {
        return chosen;
    }
    ColumnPlan plan = keeps_places ? plan_by_place(trained_on) : plan_by_name(table, trained_on);
    plan.label = choice.label.empty() && plan.label ? plan.label : chosen.label;
    return plan;
}

std::vector<std::string> feature_names(std::span<const Column> columns) {
    std::vector<std::string> names;
    for (const Column& column : columns) {
        if (column.role == Role::feature) {
            names.push_back(column.name);
        }
    }
    return names;
}

} // namespace cleat::som
