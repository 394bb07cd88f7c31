// One algorithm's kernels, built for its bindings and its macros.
#pragma once

#include "algorithms/common/launch_values.hpp"
#include "algorithms/expressions/bindings.hpp"
#include "core/library_programs.hpp"

namespace cleat::detail {

/// Collects macros as a key, and writes text only for a program that the context has not built yet.
class BoundProgram {
public:
    /// `source` is an embedded file. With no bindings, its kernels have no BOUND_FROM_HOST.
    BoundProgram(const Queue& queue, std::string_view algorithm, std::string_view source,
                 const Bindings* bindings);

    /// The texts are literals: a program is found again by their addresses.
    void define(std::string_view macro, std::string_view value);
    void define(std::string_view macro, std::uint64_t value);

    /// For a number, also defines <macro>_BITS, the unsigned integer of its size.
    void define(std::string_view macro, const ValueType& type);

    const Queue& queue() const { return queue_; }
    std::string_view algorithm() const { return algorithm_; }

protected:
    /// What depends on the size of a group.
    struct Fitting {
        std::string macros;
        std::string flags;
        std::size_t pack = 1;
        bool uses_ptx = false;
    };

    /// `key` stands for all that decides `fit`. Returns the size of group that the kernels allow.
    std::size_t build(std::string key, std::size_t group_size,
                      const std::function<Fitting(std::size_t)>& fit);

    void launch(std::string_view kernel, std::uint64_t items, const LaunchValues& values) const;

    const Bindings* bindings() const { return bindings_; }

private:
    struct Definition {
        std::string_view macro;
        std::variant<std::string_view, std::uint64_t, ValueType> value;
    };

    ProgramText text_for(const Fitting& fitting) const;

    const Queue& queue_;
    std::string_view algorithm_;
    std::string_view source_;
    const Bindings* bindings_;
    std::vector<Definition> definitions_;
    std::shared_ptr<const LibraryProgram> built_;
};

} // namespace cleat::detail
