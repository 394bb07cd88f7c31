// The state of rewriting one kernel, and the passes that share it.
#pragma once

#include "reach.hpp"
#include "types.hpp"

#include <fmt/format.h>

#include <optional>

namespace cleat::check::rewriter {

/// The object that a pointer, an image or a sampler comes from. `text` is a TwinOrigin without side effects,
/// and holds once the value has been computed. It follows the value in calls, whose arguments every OpenCL
/// compiler evaluates from left to right.
struct Origin {
    std::string text;
    Reach::Nodes nodes;
};

/// An address as a pointer and a distance in bytes.
struct Place {
    std::vector<std::string> steps; ///< the parts of the distance that are not constant
    std::int64_t offset = 0;
    Space space = Space::global;
    std::uint32_t alignment = 1;
    std::uint64_t widest = 1;                 ///< the size of what the pointer points to
    const clang::VarDecl* variable = nullptr; ///< if it lies in a variable, with no pointer between
    const clang::Expr* base = nullptr;        ///< otherwise the pointer
};

/// What the passes know of the function that they are in, or have been in.
struct Function {
    const clang::FunctionDecl* declaration = nullptr;
    std::string preamble;
    std::string variables; ///< declared at the top of its body
    std::string dispatch;  ///< the first statement, if it has meetings
    std::string epilogue;
    std::string result_type; ///< unless it is void, for a function that reaches a barrier
    Reach::Node result = 0;
    bool has_meetings = false;
    bool calls_alone = false; ///< part of a group may make one of its calls
    std::string alone_copy;   ///< its definition without barriers, for such a call
};

struct Barrier {
    std::string quiet; ///< the macro that says whether local memory is only read after it
    std::string pass;  ///< what the race check does there
};

struct Rewrite {
    Rewrite(clang::ASTContext& tree, const twin::Expansion& expansion, twin::Selection checks)
        : ast{tree}, selection{checks}, source{tree, expansion}, types{tree, source, preamble} {}

    /// Declares a variable in the current function, and returns its name.
    std::string add_variable(std::string_view type, std::string_view kind, std::string_view value = {});
    std::uint32_t add_site(clang::SourceLocation location, twin::Site site);
    std::optional<std::int64_t> constant(const clang::Expr* expression) const;
    Function& function_of(const clang::FunctionDecl* definition);

    clang::ASTContext& ast;
    twin::Selection selection;
    Source source;
    Preamble preamble;
    Types types;
    Reach reach;
    twin::Twin twin;

    const clang::FunctionDecl* kernel = nullptr;
    std::vector<Function> functions; ///< those that the kernel reaches, and itself, in source order
    Function* current = nullptr;
    std::size_t variable_count = 0;

    std::map<const clang::VarDecl*, std::pair<std::size_t, Reach::Node>> objects;
    std::map<const clang::VarDecl*, Origin> holders;    ///< the variables whose origin is carried beside them
    std::map<const clang::Expr*, Origin> origins;       ///< of values that store it as they are computed
    std::set<const clang::Stmt*> discarded;             ///< expressions whose value is not used
    std::set<const clang::Stmt*> dereferenced;          ///< pointers that are followed at once
    std::set<const clang::Stmt*> printed;               ///< strings that printf needs as they are
    std::map<const clang::Stmt*, std::string> carriers; ///< loads that are mere copies, and their marks
    std::map<const clang::VarDecl*, std::string> couriers; ///< variables that only pass such a copy on
    std::map<const clang::Stmt*, std::size_t> loads;       ///< to their use in `reach`
    std::map<const clang::Stmt*, std::string> unset_reads; ///< to the call that reports each
    std::set<const clang::Stmt*> local_writes;
    std::map<const clang::Stmt*, Barrier> barriers;
    std::map<const clang::Stmt*, std::uint32_t> collective_sites;

    std::set<Space> spaces; ///< those that checked accesses use
    bool syncs_groups = false;
    bool syncs_items = false;
    bool has_local_flags = false;
    std::string definitions; ///< macros whose values only the whole kernel decides
};

// objects.cpp
Origin origin_of_variable(Rewrite& rewrite, const clang::VarDecl& variable);

/// `address` is that of `lvalue`.
void track_address(Rewrite& rewrite, const clang::Expr& address, const clang::Expr& lvalue);

// origins.cpp
bool has_origin(clang::QualType type);
Origin origin_of(Rewrite& rewrite, const clang::Expr* value);
void declare_holders(Rewrite& rewrite);
void track_origins(Rewrite& rewrite, const clang::Stmt& node);

// places.cpp
/// Nothing for a literal or a temporary.
std::optional<Place> place_of(Rewrite& rewrite, const clang::Expr* lvalue, bool is_accessed);
Place place_behind(Rewrite& rewrite, const clang::Expr* pointer);
bool is_always_valid(Rewrite& rewrite, const Place& place, std::uint64_t size);

/// Enters an access as a site and a use, and returns the first five arguments of its accessor.
std::string enter_access(Rewrite& rewrite, const clang::Stmt& node, const Place& place, const Shape& shape,
                         const Effect& effect, bool copies = false);

// accesses.cpp
void find_copies(Rewrite& rewrite, const clang::Stmt& body);
void check_access(Rewrite& rewrite, const clang::Stmt& node);
std::string checked_load(Rewrite& rewrite, const clang::Expr& node, const Place& place, const Shape& shape);

/// `change` makes the expression that changes the value, from an lvalue that stands in for it.
std::string checked_store(Rewrite& rewrite, const clang::Expr& node, const Place& place, const Shape& shape,
                          bool reads, const std::function<std::string(const std::string&)>& change);

// unset_reads.cpp
void find_unset_reads(Rewrite& rewrite);
void check_unset_read(Rewrite& rewrite, const clang::Stmt& node);

// builtins.cpp, images.cpp, assembly.cpp
void check_builtin(Rewrite& rewrite, const clang::CallExpr& call);
void check_image_call(Rewrite& rewrite, const clang::CallExpr& call);
void check_assembly(Rewrite& rewrite, const clang::GCCAsmStmt& statement);

/// The call if `condition` holds, and otherwise zero. Its arguments' side effects happen either way.
std::string guarded_call(Rewrite& rewrite, const clang::CallExpr& call, const std::string& condition,
                         std::string_view otherwise = "0");

// intervals.cpp, meetings.cpp, loops.cpp
/// Returns whether nothing writes local memory before the first barrier.
bool find_quiet_intervals(Rewrite& rewrite);
void mark_collective(Rewrite& rewrite, const clang::Stmt& node);
void check_barriers(Rewrite& rewrite);
void guard_loops(Rewrite& rewrite);

// functions.cpp, entry.cpp, prelude.cpp
void rewrite_body(Rewrite& rewrite);
void add_parameters(Rewrite& rewrite, const clang::FunctionDecl& declaration, const std::string& parameters);
std::string copy_without_barriers(Rewrite& rewrite, const Function& function);
void finish_function(Rewrite& rewrite, const Function& function);
void enter_parameters(Rewrite& rewrite);
void finish_kernel(Rewrite& rewrite, Function& kernel, bool starts_quiet);
void redirect_returns(Rewrite& rewrite, const Function& function, std::string_view jump);
std::string make_prelude(Rewrite& rewrite, const twin::Dialect& dialect);

} // namespace cleat::check::rewriter
