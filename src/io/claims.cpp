#include "io/claims.hpp"

#include "base/output_file.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <variant>
#include <vector>

namespace cleat::io {
namespace {

namespace fs = std::filesystem;

using Inode = std::pair<dev_t, ino_t>;

/// None for a terminal, /dev/null and their kin, which any number of inputs and outputs may share.
std::optional<Inode> inode_in(int failure, const struct stat& status) {
    if (failure != 0 || S_ISCHR(status.st_mode) || S_ISSOCK(status.st_mode)) {
        return std::nullopt;
    }
    return Inode{status.st_dev, status.st_ino};
}

std::optional<Inode> inode_of(int descriptor) {
    struct stat status {};
    return inode_in(fstat(descriptor, &status), status);
}

std::optional<Inode> inode_of(const fs::path& path) {
    struct stat status {};
    return inode_in(stat(path.c_str(), &status), status);
}

std::optional<Inode> inode_of_input(const std::string& path) {
    return path == "-" ? inode_of(STDIN_FILENO) : inode_of(fs::path{path});
}

/// Whether two outputs, which need not exist yet, would be one file.
bool is_same_output(const fs::path& one, const fs::path& other) {
    if (const std::optional<Inode> inode = inode_of(one)) {
        return inode == inode_of(other);
    }
    const fs::path first = fs::absolute(base::follow_links(one));
    const fs::path second = fs::absolute(base::follow_links(other));
    std::error_code absent;
    return !fs::exists(first, absent) && first.filename() == second.filename() &&
           fs::equivalent(first.parent_path(), second.parent_path(), absent);
}

/// A new file may get the inode of a deleted one. So an input is either held open, or looked up each time.
struct NotedInput {
    std::variant<Inode, std::string> held_or_path;
    std::string name;

    std::optional<Inode> inode() const {
        const auto* path = std::get_if<std::string>(&held_or_path);
        return path != nullptr ? inode_of_input(*path) : std::get<Inode>(held_or_path);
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
        const fs::path target = fs::absolute(base::follow_links(path));
        std::error_code absent;
        return is_claimed(target.filename().string()) && fs::equivalent(target.parent_path(), folder, absent);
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
    std::vector<int> held_inputs;
    std::vector<Inode> updated_inputs;
    std::vector<ClaimedOutput> outputs;
    std::vector<ClaimedNames> folders;
    std::map<fs::path, struct stat> removed_outputs;

    void add_input(NotedInput input) {
        const std::optional<Inode> inode = input.inode();
        if (inode && std::ranges::count(updated_inputs, *inode) > 0) {
            return;
        }
        for (const ClaimedOutput& output : outputs) {
            if (inode && inode_of(output.path) == inode) {
                refuse_input(output.path, input.name);
            }
        }
        inputs.push_back(std::move(input));
    }

    void require_replaceable(const fs::path& path, const std::string& flag) const {
        const std::optional<Inode> inode = inode_of(path);
        if (!inode) {
            return;
        }
        const auto input = std::ranges::find(inputs, inode, &NotedInput::inode);
        if (input != inputs.end() && std::ranges::count(updated_inputs, *inode) == 0) {
            refuse_input(path, input->name);
        }
        for (const auto& [stream, name] :
             {std::pair{STDOUT_FILENO, "standard output"}, std::pair{STDERR_FILENO, "standard error"}}) {
            if (inode == inode_of(stream) && !base::is_written_in_place(path)) {
                refuse_output(path, flag, name);
            }
        }
    }
};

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
    with_ledger([](const Ledger& ledger) {
        std::ranges::for_each(ledger.held_inputs, close);
        current_ledger.reset();
    });
}

void note_input(int descriptor, const std::string& name) {
    with_ledger([&](Ledger& ledger) {
        if (const std::optional<Inode> inode = inode_of(descriptor)) {
            ledger.add_input({*inode, name});
            if (lseek(descriptor, 0, SEEK_CUR) >= 0) { // holding a pipe would keep its writer waiting
                ledger.held_inputs.push_back(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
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
        if (const std::optional<Inode> inode = inode_of(path);
            inode && updated_input && inode == inode_of_input(*updated_input)) {
            ledger.updated_inputs.push_back(*inode);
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
        ledger.outputs.push_back({path, flag});
    });
    // Closing a pipe would tell its reader that the output has ended.
    if (std::error_code absent; !fs::is_fifo(path, absent)) {
        const base::OutputFile never_committed{path};
    }
}

void claim_names(const fs::path& folder, const std::string& flag, const NameFilter& is_claimed) {
    with_ledger([&](Ledger& ledger) {
        for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
            if (is_claimed(entry.path().filename().string())) {
                ledger.require_replaceable(entry.path(), flag);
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
    if (const std::optional<struct stat> status = status_of_replaced(path)) {
        with_ledger([&](Ledger& ledger) { ledger.removed_outputs[path] = *status; });
    }
    if (std::error_code failure; !fs::remove(path, failure) && failure) {
        throw Error{ErrorKind::system,
                    fmt::format("cannot remove '{}': {}", path.string(), failure.message())};
    }
}

std::optional<struct stat> status_of_replaced(const fs::path& path) {
    if (struct stat status{}; stat(path.c_str(), &status) == 0) {
        return status;
    }
    std::optional<struct stat> removed;
    with_ledger([&](const Ledger& ledger) {
        if (const auto found = ledger.removed_outputs.find(path); found != ledger.removed_outputs.end()) {
            removed = found->second;
        }
    });
    return removed;
}

} // namespace cleat::io
