#include "apps/carve/gcode/job_text.hpp"

#include "io/file.hpp"
#include "io/paths.hpp"
#include "io/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::carve {
namespace {

constexpr std::size_t most_subprogram_files = 100;
constexpr std::uint64_t most_subprogram_bytes = std::uint64_t{2} << 30;

std::string_view take_digits(std::string_view& code) {
    const std::string_view digits{
        code.begin(), std::ranges::find_if(code, [](char letter) { return letter < '0' || letter > '9'; })};
    code.remove_prefix(digits.size());
    return digits;
}

std::string_view without_leading_zeros(std::string_view digits) {
    return digits.empty() ? digits
                          : digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

std::vector<std::string> keys_of(std::string_view code) {
    if (code.starts_with('O') || code.starts_with(':')) {
        code.remove_prefix(1);
        const std::string label = fmt::format("O{}", take_label(code));
        const std::string word{code.substr(0, code.find_first_of("[#"))};
        if (word.empty()) {
            return {label, "O"};
        }
        if (word.starts_with("ELSE") || word == "ENDIF") {
            return {label + word, label + "BRANCH"};
        }
        if (word.ends_with("WHILE") || word == "ENDREPEAT") {
            return {label + word, label + "TEST"};
        }
        return {label + word};
    }
    if (code.starts_with("END") || code.starts_with("DO")) {
        return {std::string{code}};
    }
    if (const std::size_t loop = code.starts_with("WH") ? code.rfind("DO") : std::string_view::npos;
        loop != std::string_view::npos) {
        return {std::string{code.substr(loop)}};
    }
    return {};
}

/// How a call would name the file: "<NAME>" for name.ngc, and "12" for O0012.nc or 12.tap.
bool is_called(const std::filesystem::path& path, std::string_view label) {
    std::string stem;
    std::string extension;
    strip_line(path.stem().string(), Control::unknown, stem);
    strip_line(path.extension().string(), Control::unknown, extension);
    if (label.starts_with('<')) {
        return extension == ".NGC" && label == fmt::format("<{}>", stem);
    }
    static constexpr std::array extensions{"",     ".NC",  ".NGC",   ".NCF", ".CNC",
                                           ".TAP", ".TXT", ".GCODE", ".EIA", ".SUB"};
    return std::ranges::find(extensions, extension) != extensions.end() &&
           without_leading_zeros(std::string_view{stem}.substr(stem.starts_with('O') ? 1 : 0)) == label;
}

auto first_place_after(const std::vector<Place>& places, std::size_t offset) {
    return std::ranges::upper_bound(places, offset, {}, &Place::offset);
}

} // namespace

Statement::Statement(std::string_view code) : is_optional{code.starts_with('/')}, rest{code} {
    if (is_optional) {
        rest.remove_prefix(1);
        take_digits(rest);
    }
    if (rest.size() > 1 && rest[0] == 'N' && rest[1] >= '0' && rest[1] <= '9') {
        rest.remove_prefix(1);
        sequence_number = take_digits(rest);
        if (rest.starts_with('.')) {
            rest.remove_prefix(1);
            take_digits(rest);
        }
    }
}

std::string_view take_label(std::string_view& code) {
    if (!code.starts_with('<')) {
        return without_leading_zeros(take_digits(code));
    }
    const std::string_view label = code.substr(0, code.find('>') + 1);
    code.remove_prefix(label.size());
    return label;
}

JobText::JobText(std::string_view text, const std::string& source, Machine& machine,
                 const GcodeOptions& options)
    : machine_{machine}, options_{options} {
    files_.push_back({.source = source, .text = text});
}

std::string_view JobText::line_text(const LineRef& line) const {
    std::string_view rest = text(line.file);
    for (std::uint32_t number = 1; number < line.number; ++number) {
        take_line(rest);
    }
    return take_line(rest);
}

Place JobText::after(const Place& place) const {
    const std::string_view whole = text(place.line.file);
    std::string_view rest = whole.substr(place.offset);
    take_line(rest);
    return {{place.line.number + 1, place.line.file}, whole.size() - rest.size()};
}

JobText::Index JobText::index_of(std::uint16_t file, bool of_numbers) const {
    Index index;
    std::string code;
    std::string_view rest = text(file);
    for (std::uint32_t number = 1; !rest.empty(); ++number) {
        const Place place{{number, file}, text(file).size() - rest.size()};
        strip_line(take_line(rest), options_.control, code);
        const Statement statement{code};
        if (!of_numbers) {
            for (const std::string& key : keys_of(statement.rest)) {
                index[key].push_back(place);
            }
        } else if (!statement.sequence_number.empty()) {
            index[fmt::format("N{}", without_leading_zeros(statement.sequence_number))].push_back(place);
        }
    }
    return index;
}

const std::vector<Place>& JobText::places(const std::string& key, std::uint16_t file) {
    const bool is_number = key.starts_with('N');
    std::optional<Index>& index = is_number ? files_[file].numbers : files_[file].marks;
    if (!index) {
        index = index_of(file, is_number);
    }
    return (*index)[key];
}

std::optional<Place> JobText::next(const std::string& key, const Place& from) {
    const std::vector<Place>& all = places(key, from.line.file);
    const auto found = first_place_after(all, from.offset);
    return found == all.end() ? std::nullopt : std::optional{*found};
}

std::optional<Place> JobText::previous(const std::string& key, const Place& from) {
    const std::vector<Place>& all = places(key, from.line.file);
    const auto found = std::ranges::lower_bound(all, from.offset, {}, &Place::offset);
    return found == all.begin() ? std::nullopt : std::optional{*std::prev(found)};
}

Place JobText::numbered_line(std::uint32_t number, const Place& from) {
    const std::size_t start = previous("O", from).value_or(Place{}).offset;
    const std::size_t end = next("O", from).value_or(Place{.offset = SIZE_MAX}).offset;
    const std::vector<Place>& all = places(fmt::format("N{}", number), from.line.file);
    for (const auto found :
         {first_place_after(all, from.offset), std::ranges::lower_bound(all, start, {}, &Place::offset)}) {
        if (found != all.end() && found->offset < end) {
            return *found;
        }
    }
    throw Error{fmt::format("this program has no line N{}", number)};
}

std::optional<Place> JobText::in_open_files(const std::string& key, const Place& from) {
    if (const std::vector<Place>& own = places(key, from.line.file); !own.empty()) {
        return after(own.front());
    }
    for (std::size_t file = 0; file < files_.size(); ++file) {
        if (const std::vector<Place>& all = places(key, static_cast<std::uint16_t>(file)); !all.empty()) {
            return after(all.front());
        }
    }
    return std::nullopt;
}

/// The job's text is only compared with the names in the folder, so it cannot lead out of it. Nor can a link.
std::optional<Place> JobText::open_beside(const std::string& name) {
    const auto [entry, is_new] = opened_.try_emplace(name);
    if (!is_new || !options_.folder) {
        return entry->second;
    }
    std::vector<std::filesystem::path> paths;
    std::error_code unreadable;
    for (const std::filesystem::path& path : io::entries_of(*options_.folder, unreadable)) {
        if (is_called(path, name) && io::is_plain_file(path.string())) {
            // MinGW would drop the first backslash of a network's folder.
            paths.push_back(path.has_root_directory() ? path : path.lexically_normal());
        }
    }
    if (paths.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(paths);
    if (paths.size() > 1) {
        throw Error{
            fmt::format("both '{}' and '{}' could be this subprogram", paths[0].string(), paths[1].string()),
            "rename one of them"};
    }
    GcodeFile file = read_gcode(paths[0].string());
    std::uint64_t bytes = file.text.size();
    for (const std::string& text : texts_) {
        bytes += text.size();
    }
    if (texts_.size() == most_subprogram_files || bytes > most_subprogram_bytes) {
        throw Error{fmt::format("the job calls over {} files, or over {} in them", most_subprogram_files,
                                io::format_bytes(most_subprogram_bytes))};
    }
    machine_.add_source(file.source);
    machine_.assume(fmt::format("the subprogram {} is the one in {}", name, file.source));
    entry->second = Place{.line = {1, static_cast<std::uint16_t>(files_.size())}};
    files_.push_back({.source = file.source, .text = texts_.emplace_back(std::move(file.text))});
    return entry->second;
}

std::optional<Place> JobText::subroutine(std::string_view label, const Place& from) {
    const std::string key = fmt::format("O{}SUB", label);
    const std::optional<Place> found = in_open_files(key, from);
    return found || !open_beside(std::string{label}) ? found : in_open_files(key, from);
}

std::optional<Place> JobText::numbered_program(std::uint32_t number, const Place& from) {
    const std::optional<Place> found = in_open_files(fmt::format("O{}", number), from);
    return found ? found : open_beside(std::to_string(number));
}

std::string JobText::search_help(const std::string& file_name) const {
    if (!options_.folder) {
        return "put it in the same text: a job on standard input has no folder to look in";
    }
    return fmt::format("put it in the same file, or beside that as {} (not as a link)", file_name);
}

} // namespace cleat::carve
