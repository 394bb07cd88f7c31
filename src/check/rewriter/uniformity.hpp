#pragma once

#include "rewrite.hpp"

namespace cleat::check::rewriter {

/// A call of a built-in function that all work-items of a group must reach.
bool is_collective(const clang::Stmt& node);

/// Whether a statement holds such a call, itself or in a function that it calls.
bool reaches_collective(const clang::Stmt* statement);

/// Proves which values and branches are the same for a whole work-group. What it cannot prove "varies".
class Uniformity {
public:
    explicit Uniformity(const Rewrite& rewrite);

    bool varies(const clang::Stmt* expression) const;

    /// For a call that reaches a collective: how many conditions that vary decide whether it is made.
    unsigned depth(const clang::Stmt& call) const;

private:
    void walk(const clang::Stmt* node, unsigned depth);
    void walk_construct(const clang::Stmt& construct, const clang::Expr* condition, unsigned depth);
    void note_jump(const clang::Stmt& jump, unsigned depth);
    void note_effects(const clang::Stmt& node, unsigned depth);
    void note_change(const clang::Expr* lvalue);
    bool varies_itself(const clang::Stmt& node) const;

    const Rewrite& rewrite_;
    std::set<const void*> varying_; ///< variables, functions by their result, and loops and switches
    std::map<const clang::Stmt*, unsigned> depths_;

    const clang::FunctionDecl* function_ = nullptr;
    std::vector<const clang::Stmt*> enclosing_; ///< loops and switches
    bool some_have_left_ = false;
};

} // namespace cleat::check::rewriter
