// Changes to a function as a whole, which several passes make.
#pragma once

#include "rewrite.hpp"

namespace cleat::check::rewriter {

void add_parameters(Rewrite& rewrite, const clang::FunctionDecl& declaration, const std::string& parameters);
std::string copy_without_barriers(Rewrite& rewrite, const Function& function);

/// Turns each return into `jump`, and makes the epilogue begin with `exit` and then return the result.
void redirect_returns(Rewrite& rewrite, Function& function, std::string_view jump, std::string_view exit);

} // namespace cleat::check::rewriter
