#pragma once

#include "io/claims.hpp"

#include <memory>
#include <system_error>
#include <vector>

namespace cleat::os {
class FolderLock;
}

namespace cleat::io {

/// What a command keeps in its folder. Other files there are left alone.
struct FolderContents {
    /// Whether the command would write or remove a file of this name.
    NameFilter has_name;
    /// Whether an earlier run of the command wrote this file, which has such a name.
    std::function<bool(const std::filesystem::path&)> is_own;
};

/// A folder that no other run writes to while this object lives.
class OutputFolder {
public:
    /// Makes the folder. Throws if another run is using it, or if a file that would be replaced is an input
    /// or is not the command's own. `flag` is for messages.
    OutputFolder(std::filesystem::path path, std::string flag, FolderContents contents);

    const std::filesystem::path& path() const { return path_; }

    /// Removes the files of earlier runs, apart from the one named `kept`. `first` goes before the others.
    void clear(const std::string& first = {}, const std::string& kept = {}) const;

private:
    /// Gives up the lock, and removes the folders that were made and stayed empty.
    struct Hold {
        std::unique_ptr<os::FolderLock> lock;
        std::vector<std::filesystem::path> made; ///< the outermost first

        Hold();
        Hold(const Hold&) = delete;
        Hold& operator=(const Hold&) = delete;
        ~Hold();
    };

    void make();
    std::error_code make_with_parents(const std::filesystem::path& folder);
    void lock();
    std::vector<std::filesystem::path> own_files() const;

    std::filesystem::path path_;
    std::string flag_;
    FolderContents contents_;
    Hold hold_;
};

} // namespace cleat::io
