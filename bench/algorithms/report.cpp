#include "report.hpp"

#include "cases.hpp"
#include "measure.hpp"

#include <cmath>
#include <map>
#include <set>

namespace cleat::bench {
namespace {

/// As in "1e6", where that is exact.
std::string short_count(std::size_t count) {
    const std::string digits = std::to_string(count);
    const bool is_round = count >= 1000 && digits.find_first_not_of('0', 1) == std::string::npos;
    return is_round ? fmt::format("{}e{}", digits.front(), digits.size() - 1) : digits;
}

std::set<std::size_t> counts_in(std::span<const Cell> cells) {
    std::set<std::size_t> counts;
    for (const Cell& cell : cells) {
        counts.insert(cell.work.count);
    }
    return counts;
}

std::vector<std::string> columns_for(const std::string& title, std::span<const Cell> cells) {
    std::vector<std::string> columns{title};
    std::ranges::transform(counts_in(cells), std::back_inserter(columns), short_count);
    return columns;
}

/// Of the cells with random elements and `count` elements, or any number of them for 0.
std::string mean_speed(std::span<const Cell> cells, std::size_t count) {
    double logarithms = 0;
    double taken = 0;
    for (const Cell& cell : cells) {
        if ((cell.work.data == Data::random || has_segments(cell.work.task)) &&
            (count == 0 || cell.work.count == count)) {
            logarithms += std::log(cell.speed());
            ++taken;
        }
    }
    return taken == 0 ? "none" : fmt::format("{:.2f}", std::exp(logarithms / taken));
}

std::string worst_of(std::span<const Cell> cells) {
    const Cell& worst = *std::ranges::min_element(cells, {}, &Cell::speed);
    return fmt::format("{:.2f}: {} {}", worst.speed(), name_of(worst.work), short_count(worst.work.count));
}

void print_means(std::string_view name, std::span<const Cell> cells) {
    std::vector<std::string> row{std::string{name}};
    for (const std::size_t count : counts_in(cells)) {
        row.push_back(mean_speed(cells, count));
    }
    row.push_back(worst_of(cells));
    print_row(row);
}

} // namespace

void print_summary(const std::string& title, std::span<const Cell> cells) {
    std::vector<std::string> columns = columns_for(title, cells);
    columns.emplace_back("Worst cell");
    print_header(columns);
    std::map<Task, std::vector<Cell>> by_task;
    for (const Cell& cell : cells) {
        by_task[cell.work.task].push_back(cell);
    }
    for (const auto& [task, of_task] : by_task) {
        print_means(task_names.at(static_cast<std::size_t>(task)), of_task);
    }
    print_means("all", cells);
    fmt::print(
        "\nThe geometric mean on random data is {}. Of all {} cells, {} are under 0.75 and {} under 1.\n",
        mean_speed(cells, 0), cells.size(),
        std::ranges::count_if(cells, [](const Cell& cell) { return cell.speed() < 0.75; }),
        std::ranges::count_if(cells, [](const Cell& cell) { return cell.speed() < 1; }));
}

void print_cells(const std::string& title, std::span<const Cell> cells) {
    print_header(columns_for(title, cells));
    const std::size_t columns = counts_in(cells).size();
    for (std::size_t first = 0; first < cells.size(); first += columns) {
        std::vector<std::string> row{name_of(cells[first].work)};
        for (const Cell& cell : cells.subspan(first, columns)) {
            row.push_back(fmt::format("{:.2f} ({:.1f} µs)", cell.speed(), 1e6 * cell.our_seconds));
        }
        print_row(row);
    }
}

} // namespace cleat::bench
