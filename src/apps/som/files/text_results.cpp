#include "apps/som/files/text_results.hpp"

#include "io/encoding.hpp"
#include "io/output_file.hpp"
#include "io/paths.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::som {
namespace {

constexpr std::string_view plain_header = "row,column,distance\n";
constexpr std::string_view labelled_header = "label,row,column,distance\n";
constexpr std::string_view label_key_header = "number,label,count,row,column\n";

/// An apostrophe keeps a spreadsheet from running a label as a formula.
std::string label_cell(std::string_view label) {
    const bool looks_like_formula = label.find_first_of("=+-@\t\r") == 0 && !io::is_number(label);
    std::string cell = looks_like_formula ? "\"'" : "\"";
    for (const char letter : label) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return cell + "\",";
}

/// The format has no quotes, so a tab or a line break would split the key.
std::string key_cell(std::string_view key) {
    std::string cell = io::to_utf8(key);
    std::ranges::replace_if(
        cell, [](unsigned char byte) { return byte < ' '; }, ' ');
    return cell;
}

/// The header, and then `values` in lines of `width`.
void save_matrix(const std::filesystem::path& path, const std::string& header, std::span<const float> values,
                 std::size_t width) {
    io::OutputFile file{path};
    file.write(header);
    for (std::size_t first = 0; first < values.size(); first += width) {
        file.write(fmt::format("{}\n", fmt::join(values.subspan(first, width), "\t")));
    }
    file.commit();
}

} // namespace

void write_best_units(const std::function<void(std::string_view)>& write, const Lattice& lattice,
                      const Placement& placement, const DataFile& data) {
    write(data.labels.empty() ? plain_header : labelled_header);
    for (std::size_t index = 0; index < placement.matches.size(); ++index) {
        const Match& match = placement.matches[index];
        if (!data.labels.empty()) {
            write(label_cell(data.labels[index]));
        }
        write(match.best == no_unit ? ",,\n"
                                    : fmt::format("{},{},{}\n", match.best / lattice.columns,
                                                  match.best % lattice.columns, match.distance));
    }
}

void save_best_units(const std::filesystem::path& path, const Lattice& lattice, const Placement& placement,
                     const DataFile& data) {
    io::OutputFile file{path};
    write_best_units([&](std::string_view text) { file.write(text); }, lattice, placement, data);
    file.commit();
}

void save_label_key(const std::filesystem::path& path, const Lattice& lattice, const LabelMap& map) {
    io::OutputFile file{path};
    file.write(label_key_header);
    for (std::size_t index = 0; index < map.labels.size(); ++index) {
        const LabelMap::Label& label = map.labels[index];
        file.write(fmt::format("{},{}{},{},{}\n", index + 1, label_cell(label.text), label.rows,
                               label.home / lattice.columns, label.home % lattice.columns));
    }
    file.commit();
}

void save_wts(const std::filesystem::path& path, const Model& model) {
    save_matrix(path, fmt::format("%{} {}\n%{}\n", model.lattice.rows, model.lattice.columns, model.features),
                model.codebook, model.features);
}

void save_umx(const std::filesystem::path& path, const Model& model) {
    save_matrix(path, fmt::format("%{} {}\n", model.lattice.rows, model.lattice.columns), model.u_matrix(),
                model.lattice.columns);
}

void save_bm(const std::filesystem::path& path, const Lattice& lattice, const Placement& placement,
             const DataFile& data) {
    io::OutputFile file{path};
    file.write(fmt::format("%{} {}\n%{}\n", lattice.rows, lattice.columns, placement.placed));
    for (std::size_t index = 0; index < placement.matches.size(); ++index) {
        if (const std::uint32_t best = placement.matches[index].best; best != no_unit) {
            file.write(fmt::format("{}\t{}\t{}\n",
                                   data.keys.empty() ? std::to_string(index) : key_cell(data.keys[index]),
                                   best / lattice.columns, best % lattice.columns));
        }
    }
    file.commit();
}

bool is_own_best_units(const std::filesystem::path& path) {
    const std::string head = io::head_of(path, labelled_header.size());
    return head.starts_with(plain_header) || head == labelled_header;
}

bool is_own_label_key(const std::filesystem::path& path) {
    return io::head_of(path, label_key_header.size()) == label_key_header;
}

/// The formats allow comments, spaces between values and any line end. cleat writes none of these.
bool is_own_esom_file(const std::filesystem::path& path) {
    const std::string head = io::head_of(path, 4096);
    const std::size_t header_end = head.find_first_not_of("0123456789 ", 1);
    if (!head.starts_with('%') || header_end == std::string::npos || head[header_end] != '\n' ||
        std::ranges::count(head.substr(0, header_end), ' ') != 1) {
        return false;
    }
    const bool has_keys = path.extension() == ".bm"; // which may be any text
    return has_keys ? head.find('\t') != std::string::npos && head.find('\r') == std::string::npos
                    : head.find_first_not_of("0123456789+-.einfa%\t\n", header_end) == std::string::npos;
}

} // namespace cleat::som
