#include "replay/folder.hpp"

#include "base/text_file.hpp"
#include "base/units.hpp"
#include "check/recording/whole_source.hpp"
#include "io/npy.hpp"
#include "io/output_file.hpp"
#include "io/paths.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::replay {
namespace {

namespace fs = std::filesystem;

constexpr const char* capture_again = "capture the launch again";

/// A link could lead out of the folder, and a pipe would never end.
fs::path file_in(const fs::path& folder, std::string_view name) {
    fs::path path = folder / name;
    std::error_code failure;
    const fs::file_status status = fs::symlink_status(path, failure);
    if (fs::status_known(status) && !fs::is_regular_file(status)) {
        const char* other =
            fs::is_symlink(status) ? "is a link, and a capture holds its files itself" : "is not a file";
        throw Error{fmt::format("'{}' {}", path.string(), fs::exists(status) ? other : "is missing"),
                    "copy the whole folder, or capture the launch again"};
    }
    return path;
}

std::string read_array(const fs::path& path, const std::string& type, std::uint64_t size) {
    auto file = std::make_unique<io::File>(path.string());
    if (file->peek(io::npy_magic.size()) != io::npy_magic) {
        throw Error{file->name() + " is not a .npy file", capture_again};
    }
    io::ArrayLayout layout = io::read_npy_header(*file);
    io::BinaryArray array{std::move(file), std::move(layout)};
    const io::Dtype wanted = io::parse_dtype(type);
    if (array.dtype() != wanted || *array.count() * wanted.size() != size) {
        throw Error{fmt::format("{} holds {} of {}, and the manifest has {} of {}", array.name(),
                                base::counted(*array.count() * array.dtype().size(), "byte"),
                                io::describe(array.dtype()), base::with_commas(size), type),
                    "keep an array's type and size when you change it, or capture the launch again"};
    }
    array.use_c_order();
    std::string bytes(size, '\0');
    array.read(0, std::as_writable_bytes(std::span{bytes}));
    return bytes;
}

/// Empty unless a capture wrote it, of whatever version.
std::string earlier_manifest(const fs::path& folder) {
    std::error_code absent;
    const std::uintmax_t size = fs::file_size(folder / recording::manifest_name, absent);
    std::string text =
        absent ? ""
               : io::head_of(folder / recording::manifest_name, std::min(size, recording::longest_manifest));
    return text.find(fmt::format("\"{}\"", recording::format_name)) != std::string::npos ? text : "";
}

/// The files of an earlier capture that somebody has changed. One that is missing was never finished.
std::vector<std::string> edited_files(const fs::path& folder) try {
    const auto fetch = [&](const std::string& name, const std::string& type, std::uint64_t size) {
        std::error_code absent;
        const std::uintmax_t length = fs::file_size(folder / name, absent);
        std::string bytes = absent ? "" : io::head_of(folder / name, length);
        if (!type.empty()) { // the numbers end the file; io::File would count it as an input
            bytes.erase(0, bytes.size() - std::min(bytes.size(), size));
            bytes.resize(size, '\xff');
        }
        return bytes;
    };
    std::vector<std::string> files = recording::unpack(earlier_manifest(folder), fetch).changed_files;
    std::erase_if(files, [&](const std::string& name) { return !fs::exists(folder / name); });
    return files;
} catch (const recording::BadManifest&) {
    return {};
}

io::FolderContents capture_contents(const fs::path& folder) {
    if (std::error_code absent;
        fs::is_directory(folder, absent) && !fs::is_empty(folder) && earlier_manifest(folder).empty()) {
        throw Error{
            fmt::format("the folder '{}' has files in it, and is not an earlier capture", folder.string()),
            "give --out a new folder"};
    }
    if (const std::vector<std::string> edited = edited_files(folder); !edited.empty()) {
        throw Error{fmt::format("'{}' has changed since it was captured, and would be replaced",
                                (folder / edited.front()).string()),
                    "give --out a new folder, or move that file away"};
    }
    return {[](const std::string& name) {
                return name == recording::manifest_name || recording::is_name_of_part(name);
            },
            [folder](const fs::path& file) {
                const std::string name = file.filename();
                const std::string sought =
                    name == recording::manifest_name ? std::string{recording::format_name} : name;
                return earlier_manifest(folder).find('"' + sought + '"') != std::string::npos;
            }};
}

} // namespace

recording::Unpacked load_capture(const fs::path& folder) try {
    std::error_code failure;
    if (!fs::is_directory(folder, failure)) {
        throw Error{fmt::format("cannot read the folder '{}': {}", folder.string(),
                                failure ? failure.message() : "it is not a folder"),
                    "give the folder that 'cleat capture --out' made"};
    }
    if (!fs::exists(folder / recording::manifest_name, failure) && !failure) {
        throw Error{
            fmt::format("'{}' is not a capture: it has no {}", folder.string(), recording::manifest_name),
            "give the folder that 'cleat capture --out' made"};
    }
    return recording::unpack(base::read_text_file(file_in(folder, recording::manifest_name)),
                             [&](const std::string& name, const std::string& type, std::uint64_t size) {
                                 const fs::path path = file_in(folder, name);
                                 return type.empty() ? base::read_text_file(path)
                                                     : read_array(path, type, size);
                             });
} catch (const recording::BadManifest& error) {
    throw Error{fmt::format("'{}' {}", (folder / recording::manifest_name).string(), error.what()),
                "capture the launch again, or use the cleat that captured it"};
}

void replace_source(recording::Launch& launch, const fs::path& file) {
    auto unit = std::ranges::find(launch.units, file.filename(),
                                  [](const recording::Unit& one) { return fs::path{one.file}.filename(); });
    if (unit == launch.units.end()) {
        unit = std::ranges::max_element(launch.units, {}, [&](const recording::Unit& one) {
            return std::pair{recording::mentions({one}, {"void " + launch.kernel}),
                             recording::mentions({one}, {launch.kernel})};
        });
    }
    const std::string text = base::read_text_file(file);
    if (text.find('\0') != std::string::npos) {
        throw Error{fmt::format("'{}' has a zero byte, at which a driver would stop reading", file.string()),
                    "save it as UTF-8 text"};
    }
    const auto whole =
        recording::whole_source({.source = text, .folder = fs::absolute(file).parent_path()}, true);
    unit->text = whole ? whole->source : text;
    unit->file = file.string();
}

CaptureFolder::CaptureFolder(const fs::path& path) : folder_{path, "--out", capture_contents(path)} {}

// The manifest comes first, so that a folder which was left unfinished still counts as a capture.
void CaptureFolder::save(const recording::Launch& launch) const {
    const recording::Packed packed = recording::pack(launch);
    folder_.clear({}, std::string{recording::manifest_name});
    io::write_whole_file(folder_.path() / recording::manifest_name, packed.manifest);
    for (const recording::Part& part : packed.parts) {
        if (part.type.empty()) {
            io::write_whole_file(folder_.path() / part.file, part.bytes);
        } else {
            io::write_npy(folder_.path() / part.file, io::parse_dtype(part.type).type, part.shape,
                          std::as_bytes(std::span{part.bytes}));
        }
    }
}

} // namespace cleat::replay
