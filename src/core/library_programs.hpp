// The library's own programs, which are built once for each context.
#pragma once

#include <cleat/program.hpp>

#include <functional>
#include <mutex>
#include <unordered_map>

namespace cleat::detail {

struct LibraryProgram {
    std::size_t group_size; ///< that all its kernels were built for, and allow
    std::vector<Kernel> kernels;

    const Kernel& kernel(std::string_view name) const;
};

/// What is compiled.
struct ProgramText {
    std::string source;
    std::string flags;
};

/// Gives a program's text for a size of work-group.
using ProgramWriter = std::function<ProgramText(std::size_t group_size)>;

class LibraryPrograms {
public:
    /// `key` stands for all that decides the text, so that a call with a known key writes none. The program
    /// is built for groups of `group_size`, or for smaller ones if its kernels allow no more.
    std::shared_ptr<const LibraryProgram> find(const Queue& queue, const std::string& key,
                                               std::size_t group_size, const ProgramWriter& write);

private:
    std::mutex mutex_;
    std::unordered_map<std::string, std::shared_ptr<const LibraryProgram>> programs_;
};

LibraryPrograms& library_programs(const Queue& queue);

/// A kernel that runs in groups of any size.
Kernel library_kernel(const Queue& queue, std::string_view source, std::string_view flags,
                      std::string_view name);

} // namespace cleat::detail
