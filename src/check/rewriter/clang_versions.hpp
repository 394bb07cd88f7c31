// What differs between Clang 15 and 22. No other file asks for the version.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/AST/Stmt.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <string>
#include <string_view>

namespace cleat::check::rewriter {

// StringRef's own members were renamed, and Clang 15 and 22 share neither spelling.
inline bool starts_with(std::string_view text, std::string_view start) {
    return text.starts_with(start);
}

inline bool ends_with(std::string_view text, std::string_view end) {
    return text.ends_with(end);
}

#if CLANG_VERSION_MAJOR >= 21
using KernelAttribute = clang::DeviceKernelAttr;
#else
using KernelAttribute = clang::OpenCLKernelAttr;
#endif

inline std::string assembly_text(const clang::GCCAsmStmt& statement) {
#if CLANG_VERSION_MAJOR >= 21
    return statement.getAsmString();
#else
    return statement.getAsmString()->getString().str();
#endif
}

/// Sends the compiler's messages to `consumer`, under the warning options that it has by now.
inline void create_diagnostics(clang::CompilerInstance& compiler, clang::DiagnosticConsumer& consumer) {
#if CLANG_VERSION_MAJOR >= 22
    compiler.setVirtualFileSystem(llvm::vfs::getRealFileSystem());
    compiler.createDiagnostics(&consumer, false);
#elif CLANG_VERSION_MAJOR >= 20
    compiler.createDiagnostics(*llvm::vfs::getRealFileSystem(), &consumer, false);
#else
    compiler.createDiagnostics(&consumer, false);
#endif
}

} // namespace cleat::check::rewriter
