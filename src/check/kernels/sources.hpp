#pragma once

#include "check/kernels/dialects.hpp"

namespace cleat::check::kernels {

/// A compiled source, and what it expanded to on each device.
struct SourceUnit {
    twin::Unit unit;
    std::map<cl_device_id, twin::Expansion> expansions;
};

/// What a program was built from.
struct ProgramSource {
    std::vector<std::shared_ptr<SourceUnit>> units;
    std::string absence; ///< why there are no units
};

/// Finds the source behind programs, also behind a binary that this or an earlier run has seen made.
class Sources {
public:
    Sources(const DiskCache& cache, const Rewriter& rewriter)
        : cache_{cache}, rewriter_{rewriter}, dialects_{cache} {}

    /// `inputs` are those of a link. Includes are read now, since their files may change or go.
    ProgramSource of(const Program& program, const std::vector<ProgramSource>& inputs);
    void remember(std::string_view binary, const ProgramSource& source);

    /// A request for a twin, without its kernel and selection. Throws CannotCheck.
    twin::Request request(const ProgramSource& source, Target target);

    /// After a twin failed to build: whether the source has tested a macro that the device does have.
    bool reconsider(const ProgramSource& source, Target target);

private:
    const twin::Expansion& expand(SourceUnit& unit, Target target);
    ProgramSource recall(const Program& program);

    const DiskCache& cache_;
    const Rewriter& rewriter_;
    Dialects dialects_;
    std::map<std::string, ProgramSource> by_binary_;
};

} // namespace cleat::check::kernels
