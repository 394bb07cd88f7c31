#include "io/claims.hpp"

#include "base/output_file.hpp"
#include "io/paths.hpp"
#include "os/commands/files.hpp"
#include "os/library/paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <variant>
#include <vector>

namespace cleat::io {
namespace {

namespace fs = std::filesystem;

std::optional<os::FileId> id_of_input(const std::string& path) {
    return path == "-" ? os::id_of(stdin) : os::id_of(fs::path{path});
}

bool is_same_folder(const fs::path& one, const fs::path& other) {
    const std::optional<os::FileId> id = os::id_of(one);
    return id && id == os::id_of(other);
}

/// A terminal has no id, so there only the name tells.
bool goes_to_standard_output(const fs::path& path) {
    const std::optional<os::FileId> id = os::id_of(path);
    return os::names_standard_output(path) ||
           (id && id == os::id_of(os::standard_output()) && os::is_written_in_place(path));
}

/// Whether two outputs, which need not exist yet, would be one file.
bool is_same_output(const fs::path& one, const fs::path& other) {
    if (const std::optional<os::FileId> id = os::id_of(one)) {
        return id == os::id_of(other);
    }
    const fs::path first = os::absolute(os::follow_links(one));
    const fs::path second = os::absolute(os::follow_links(other));
    return os::kind_of(first) == os::FileKind::absent &&
           os::comparable_name(first) == os::comparable_name(second) &&
           is_same_folder(first.parent_path(), second.parent_path());
}

/// A new file may get the id of a deleted one. So an input is either held open, or looked up each time.
struct NotedInput {
    std::variant<os::FileId, std::string> held_or_path;
    std::string name;

    std::optional<os::FileId> id() const {
        const auto* path = std::get_if<std::string>(&held_or_path);
        return path != nullptr ? id_of_input(*path) : std::get<os::FileId>(held_or_path);
    }
};

struct ClaimedOutput {
    fs::path path;
    std::string flag;
};

struct ClaimedNames {
    fs::path folder;
    std::string flag;
    NameFilter is_claimed;

    bool covers(const fs::path& path) const {
        const fs::path target = os::absolute(os::follow_links(path));
        return is_claimed(os::comparable_name(target)) && is_same_folder(target.parent_path(), folder);
    }
};

[[noreturn]] void refuse_input(const fs::path& output, const std::string& input) {
    const bool is_named_alike = input == fmt::format("'{}'", output.string());
    throw FileClash{fmt::format("'{}' is {}, so writing it would destroy an input", output.string(),
                                is_named_alike ? "also read" : "the same file as " + input),
                    "give the output another name"};
}

[[noreturn]] void refuse_output(const fs::path& path, const std::string& flag,
                                const std::string& other_flag) {
    throw FileClash{fmt::format("{} and {} would both be written to '{}'", other_flag, flag, path.string()),
                    "give each output a file of its own"};
}

struct Ledger {
    std::vector<NotedInput> inputs;
    std::vector<os::OpenFile> held_inputs;
    std::vector<os::FileId> updated_inputs;
    std::vector<ClaimedOutput> outputs;
    std::vector<ClaimedNames> folders;
    std::map<fs::path, os::Permissions> removed_outputs;
    bool shares_standard_output = false;

    void add_input(NotedInput input) {
        const std::optional<os::FileId> id = input.id();
        if (id && std::ranges::count(updated_inputs, *id) > 0) {
            return;
        }
        for (const ClaimedOutput& output : outputs) {
            if (id && os::id_of(output.path) == id) {
                refuse_input(output.path, input.name);
            }
        }
        inputs.push_back(std::move(input));
    }

    void require_replaceable(const fs::path& path, const std::string& flag) const {
        const std::optional<os::FileId> id = os::id_of(path);
        if (!id) {
            return;
        }
        const auto input = std::ranges::find(inputs, id, &NotedInput::id);
        if (input != inputs.end() && std::ranges::count(updated_inputs, *id) == 0) {
            refuse_input(path, input->name);
        }
        for (const auto& [stream, name] :
             {std::pair{os::standard_output(), "standard output"}, std::pair{stderr, "standard error"}}) {
            if (id == os::id_of(stream) && !os::is_written_in_place(path)) {
                refuse_output(path, flag, name);
            }
        }
    }
};

void require_no_obstacle(const fs::path& output) {
    if (const std::error_code obstacle =
            os::is_written_in_place(output) ? std::error_code{} : os::obstacle_to_replacing(output)) {
        throw std::system_error{obstacle, fmt::format("cannot write '{}'", output.string())};
    }
}

std::mutex ledger_mutex;
std::optional<Ledger> current_ledger;

template <typename Action>
void with_ledger(Action action) {
    const std::scoped_lock lock{ledger_mutex};
    if (current_ledger) {
        action(*current_ledger);
    }
}

} // namespace

ClaimScope::ClaimScope() {
    const std::scoped_lock lock{ledger_mutex};
    current_ledger.emplace();
}

ClaimScope::~ClaimScope() {
    const std::scoped_lock lock{ledger_mutex};
    current_ledger.reset();
}

void note_input(const os::OpenFile& file, const std::string& name) {
    with_ledger([&](Ledger& ledger) {
        if (const std::optional<os::FileId> id = file.status().id) {
            ledger.add_input({*id, name});
            if (file.position()) { // holding a pipe would keep its writer waiting
                ledger.held_inputs.push_back(file.duplicate());
            }
        }
    });
}

void note_input(const std::string& path) {
    with_ledger([&](Ledger& ledger) {
        ledger.add_input({path, path == "-" ? "standard input" : fmt::format("'{}'", path)});
    });
}

void claim_output(const fs::path& path, const std::string& flag,
                  const std::optional<std::string>& updated_input) {
    with_ledger([&](Ledger& ledger) {
        if (const std::optional<os::FileId> id = os::id_of(path);
            id && updated_input && id == id_of_input(*updated_input)) {
            ledger.updated_inputs.push_back(*id);
        }
        ledger.require_replaceable(path, flag);
        for (const ClaimedOutput& other : ledger.outputs) {
            if (is_same_output(path, other.path)) {
                refuse_output(path, flag, other.flag);
            }
        }
        for (const ClaimedNames& names : ledger.folders) {
            if (names.covers(path)) {
                refuse_output(path, flag, names.flag);
            }
        }
        if (!ledger.shares_standard_output && goes_to_standard_output(path)) {
            if (const std::error_code failure = os::set_standard_output_aside()) {
                throw std::system_error{failure, fmt::format("cannot write '{}'", path.string())};
            }
        }
        ledger.outputs.push_back({path, flag});
    });
    // Closing a pipe would tell its reader that the output has ended.
    if (os::kind_of(path) != os::FileKind::pipe) {
        require_no_obstacle(path);
        const base::OutputFile never_committed{path};
    }
}

void share_standard_output() {
    with_ledger([](Ledger& ledger) { ledger.shares_standard_output = true; });
}

void claim_names(const fs::path& folder, const std::string& flag, const NameFilter& is_claimed) {
    with_ledger([&](Ledger& ledger) {
        for (const fs::path& entry : entries_of(folder)) {
            if (is_claimed(os::comparable_name(entry))) {
                ledger.require_replaceable(entry, flag);
                require_no_obstacle(entry);
            }
        }
        const ClaimedNames& names = ledger.folders.emplace_back(ClaimedNames{folder, flag, is_claimed});
        for (const ClaimedOutput& other : ledger.outputs) {
            if (names.covers(other.path)) {
                refuse_output(other.path, flag, other.flag);
            }
        }
    });
}

void require_replaceable(const fs::path& path) {
    with_ledger([&](const Ledger& ledger) { ledger.require_replaceable(path, "an output"); });
}

void remove_output(const fs::path& path) {
    require_replaceable(path);
    if (const std::optional<os::Permissions> permissions = permissions_of_replaced(path)) {
        with_ledger([&](Ledger& ledger) { ledger.removed_outputs[path] = *permissions; });
    }
    if (const std::error_code failure = os::remove_entry(path)) {
        throw Error{ErrorKind::system,
                    fmt::format("cannot remove '{}': {}", path.string(), failure.message())};
    }
}

std::optional<os::Permissions> permissions_of_replaced(const fs::path& path) {
    if (const std::optional<os::Permissions> permissions = os::permissions_of(path)) {
        return permissions;
    }
    std::optional<os::Permissions> removed;
    with_ledger([&](const Ledger& ledger) {
        if (const auto found = ledger.removed_outputs.find(path); found != ledger.removed_outputs.end()) {
            removed = found->second;
        }
    });
    return removed;
}

} // namespace cleat::io
