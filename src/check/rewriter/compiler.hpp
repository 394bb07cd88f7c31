// Clang's front end: it preprocesses a unit, and parses the result.
#pragma once

#include "check/twin/protocol.hpp"

#include <functional>

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace cleat::check::rewriter {

struct CompileError {
    std::size_t offset = 0; ///< in the main file
    std::string message;
};
using CompileErrors = std::vector<CompileError>;

/// The name under which Clang sees the program's own string.
inline constexpr std::string_view main_file_name = "/twin/source";

/// Hands over a preprocessor that has not begun, and returns the errors that it then met.
CompileErrors with_preprocessor(const twin::Unit& unit, const std::vector<std::string>& include_folders,
                                const twin::Dialect& dialect,
                                const std::function<void(clang::Preprocessor&)>& use);

void with_syntax_tree(const twin::Expansion& expansion, const twin::Dialect& dialect,
                      const std::function<void(clang::ASTContext&, const CompileErrors&)>& use);

/// Expands the program's own macros and includes.
twin::Expansion expand(const twin::Unit& unit, const twin::Dialect& dialect);

/// Joins separately compiled units. What a later one repeats word for word, as from a header, is dropped.
twin::Expansion link(const std::vector<twin::Expansion>& units);

/// Throws Unsupported where there can be no twin.
twin::Twin make_twin(const twin::Request& request);

} // namespace cleat::check::rewriter
