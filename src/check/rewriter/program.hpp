// The kernel and the functions that it reaches, with the text that each of them gains.
#pragma once

#include "reach.hpp"
#include "syntax.hpp"

namespace cleat::check::rewriter {

struct Function {
    const clang::FunctionDecl* declaration = nullptr;
    const clang::Stmt* body() const { return declaration->getBody(); }

    std::string preamble;
    std::string variables; ///< declared at the top of its body
    std::string dispatch;  ///< the first statement, if it has meetings
    std::string epilogue;
    std::string result_type; ///< unless it is void, for a function that reaches a barrier
    Reach::Node result = 0;
    bool has_meetings = false;
    bool votes = false;       ///< its meetings compare where the work-items came from
    bool calls_alone = false; ///< part of a group may make one of its calls
    std::string alone_copy;   ///< its definition without barriers, for such a call
};

struct Program {
    const clang::FunctionDecl* kernel = nullptr;
    std::vector<Function> functions; ///< in source order
    Function* current = nullptr;     ///< the one that a pass is in
    std::size_t variable_count = 0;  ///< of those that the passes have added

    Function& function_of(const clang::FunctionDecl* definition) {
        return *llvm::find_if(functions,
                              [&](const Function& function) { return function.declaration == definition; });
    }

    bool votes() const {
        return llvm::any_of(functions, [](const Function& function) { return function.votes; });
    }
};

} // namespace cleat::check::rewriter
