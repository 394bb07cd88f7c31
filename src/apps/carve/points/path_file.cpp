#include "apps/carve/points/path_file.hpp"

#include "io/array.hpp"
#include "io/input.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <cstring>

namespace cleat::carve {
namespace {

constexpr double furthest_coordinate = 1e15;
constexpr std::string_view path_axes = "xyz";

/// Accepts "x", "X" and "x (mm)".
bool names_axis(std::string_view name, char axis) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(name[at]); };
    return !name.empty() && std::tolower(byte(0)) == axis && (name.size() == 1 || std::isalnum(byte(1)) == 0);
}

template <typename Predicate>
std::vector<std::size_t> columns_where(const io::TableReader& table, Predicate holds) {
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < table.columns().size(); ++index) {
        if (holds(table.columns()[index])) {
            found.push_back(index);
        }
    }
    return found;
}

std::vector<std::size_t> coordinate_columns(const io::TableReader& table) {
    std::vector<std::size_t> named;
    bool is_ambiguous = false;
    for (const char axis : path_axes) {
        const auto found = columns_where(
            table, [&](const io::TableColumn& column) { return names_axis(column.name, axis); });
        named.insert(named.end(), found.begin(), found.end());
        is_ambiguous |= found.size() != 1;
    }
    if (!is_ambiguous) {
        return named;
    }
    auto numeric = columns_where(table, [](const io::TableColumn& column) { return column.has_numbers; });
    if (!named.empty() || numeric.size() != path_axes.size()) {
        const auto all = columns_where(table, [](const io::TableColumn&) { return true; });
        throw Error{fmt::format("cannot tell x, y and z among the columns of {}: {}", table.name(),
                                all.empty() ? "it has none" : table.list_columns(all)),
                    "a path has one column each named x, y and z, or just three columns of numbers"};
    }
    return numeric;
}

void require_coordinate(double value, std::size_t axis, const char* place, std::uint64_t number,
                        const std::string& source) {
    if (!(std::abs(value) <= furthest_coordinate)) {
        throw Error{fmt::format("{} is {} at {} {} of {}", path_axes[axis], value, place, number, source),
                    fmt::format("a coordinate is a number within {:g} of 0", furthest_coordinate)};
    }
}

PathFile read_points(io::TableReader& table) {
    const std::vector<std::size_t> columns = coordinate_columns(table);
    PathFile path;
    while (const io::Row* row = table.next()) {
        Point& point = path.points.emplace_back();
        for (std::size_t axis = 0; axis < point.size(); ++axis) {
            if (row->cells[columns[axis]].empty()) {
                throw Error{fmt::format("line {} of {} has no {}", row->line, table.name(), path_axes[axis]),
                            "fill it in, or remove the line"};
            }
            point[axis] = table.number(columns[axis]).value;
            require_coordinate(point[axis], axis, "line", row->line, table.name());
        }
    }
    path.warnings = table.warnings();
    return path;
}

PathFile read_points(io::BinaryArray& stored) {
    const std::string source = stored.name();
    const io::Array array = io::read_array(std::move(stored), io::ElementType::float64);
    const bool is_flat = array.shape.size() == 1 && array.shape[0] % 3 == 0;
    const bool is_rows = array.shape.size() == 2 && array.shape[1] == 3;
    if (!is_flat && !is_rows) {
        throw Error{fmt::format("{} has the shape {}, but a path has the shape (n, 3)", source,
                                io::format_shape(array.shape)),
                    "give each point a row of x, y and z"};
    }
    PathFile path{.points = std::vector<Point>(array.bytes.size() / sizeof(Point)),
                  .warnings = array.warnings};
    for (std::size_t row = 0; row < path.points.size(); ++row) {
        std::memcpy(path.points[row].data(), &array.bytes[row * sizeof(Point)], sizeof(Point));
        for (std::size_t axis = 0; axis < path_axes.size(); ++axis) {
            require_coordinate(path.points[row][axis], axis, "row", row, source);
        }
    }
    return path;
}

} // namespace

PathFile read_path(const std::string& path, const io::InputOptions& options) {
    auto opened = io::open_array_or_table(path, options);
    const std::string source = std::visit([](const auto& input) { return input.name(); }, opened);
    PathFile file = std::visit([](auto& input) { return read_points(input); }, opened);
    if (file.points.empty()) {
        throw Error{source + " has no points", "a path has a row of x, y and z for each point"};
    }
    return file;
}

} // namespace cleat::carve
