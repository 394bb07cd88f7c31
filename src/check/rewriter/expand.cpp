// Preprocessing. Unlike `clang -E`, it leaves the compiler's own macros to the driver, whose values may
// differ, and expands the macros in `#pragma unroll`.
#include "clang_versions.hpp"
#include "compiler.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <fmt/format.h>

#include <filesystem>
#include <set>

namespace cleat::check::rewriter {
namespace {

struct BuildOptions {
    std::string directives;
    std::vector<std::string> include_folders;
    std::vector<std::string> others;
};

BuildOptions parse_options(const twin::Unit& unit) {
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver{allocator};
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeGNUCommandLine(unit.options, saver, words);

    BuildOptions options;
    for (std::size_t index = 0; index < words.size(); ++index) {
        llvm::StringRef word = words[index];
        const auto value = [&] { return word.empty() && index + 1 < words.size() ? words[++index] : word; };
        if (word.consume_front("-D")) {
            const llvm::StringRef definition = value();
            const auto [name, text] = definition.split('=');
            options.directives +=
                fmt::format("#define {} {}\n", name.str(), definition.contains('=') ? text.str() : "1");
        } else if (word.consume_front("-U")) {
            options.directives += fmt::format("#undef {}\n", value().str());
        } else if (word.consume_front("-include")) {
            options.directives += fmt::format("#include \"{}\"\n", value().str());
        } else if (word.consume_front("-I")) {
            options.include_folders.push_back(std::filesystem::path{unit.folder} / value().str());
        } else if (!starts_with(word, "-W") && word != "-w") {
            options.others.push_back(word.str());
        }
    }
    options.include_folders.push_back(unit.folder.empty() ? "." : unit.folder);
    return options;
}

/// Writes tokens so that each line of the result comes from one line of one file, in about its columns.
class TokenPrinter {
public:
    TokenPrinter(clang::Preprocessor& preprocessor, twin::Expansion& result)
        : preprocessor_{preprocessor}, files_{preprocessor.getSourceManager()}, result_{result} {}

    void print(const clang::Token& token) {
        const clang::SourceLocation location = files_.getExpansionLoc(token.getLocation());
        const std::pair line{files_.getFileID(location), files_.getSpellingLineNumber(location)};
        if (line != line_) {
            begin_line(location);
            line_ = line;
        }
        const std::size_t column = files_.getSpellingColumnNumber(location) - 1;
        const std::size_t used = result_.text.size() - line_start_;
        const std::size_t least = used == 0 || token.getLocation() == previous_end_ ? 0 : 1;
        result_.text.append(std::max(least, column > used ? column - used : 0), ' ');
        result_.text += preprocessor_.getSpelling(token);
        previous_end_ = token.getLocation().isFileID() ? token.getEndLoc() : clang::SourceLocation{};
    }

    void print_line(clang::SourceLocation location, std::string_view text) {
        begin_line(files_.getExpansionLoc(location));
        result_.text += text;
        line_ = {};
    }

private:
    void begin_line(clang::SourceLocation location) {
        result_.text += result_.lines.empty() ? "" : "\n";
        line_start_ = result_.text.size();
        const auto [file, offset] = files_.getDecomposedLoc(location);
        const llvm::StringRef text =
            files_.getBufferData(file)
                .substr(offset + 1 - files_.getSpellingColumnNumber(location), 400)
                .take_until([](char letter) { return letter == '\n' || letter == '\r'; });
        const clang::PresumedLoc presumed = files_.getPresumedLoc(location);
        llvm::StringRef name = presumed.getFilename();
        if (name == llvm::StringRef{main_file_name}) {
            name = "";
        }
        name.consume_front("/twin/");
        result_.lines.push_back({name.str(), presumed.getLine(), text.trim().str()});
    }

    clang::Preprocessor& preprocessor_;
    const clang::SourceManager& files_;
    twin::Expansion& result_;
    std::pair<clang::FileID, unsigned> line_;
    std::size_t line_start_ = 0;
    clang::SourceLocation previous_end_;
};

class PragmaPrinter : public clang::PragmaHandler {
public:
    PragmaPrinter(TokenPrinter& printer, std::string prefix)
        : printer_{printer}, prefix_{std::move(prefix)} {}

    void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                      clang::Token& token) override {
        const std::string name = preprocessor.getSpelling(token);
        const bool expands = name == "unroll" || name == "loop" || name == "pack";
        std::string text = prefix_;
        while (token.isNot(clang::tok::eod)) {
            text += " " + preprocessor.getSpelling(token);
            expands ? preprocessor.Lex(token) : preprocessor.LexUnexpandedToken(token);
        }
        printer_.print_line(introducer.Loc, text);
    }

private:
    TokenPrinter& printer_;
    std::string prefix_;
};

/// Collects the names that a conditional directive found undefined.
class UnsetMacros : public clang::PPCallbacks {
public:
    UnsetMacros(const clang::Preprocessor& preprocessor, std::set<std::string>& names)
        : preprocessor_{preprocessor}, names_{names} {}

    void Ifdef(clang::SourceLocation, const clang::Token& name, const clang::MacroDefinition&) override {
        test(name);
    }
    void Ifndef(clang::SourceLocation, const clang::Token& name, const clang::MacroDefinition&) override {
        test(name);
    }

    /// Sees every token of an #if, where an identifier that is left over counts as 0.
    void test(const clang::Token& token) {
        const clang::IdentifierInfo* name = token.isAnnotation() ? nullptr : token.getIdentifierInfo();
        if (name != nullptr && !name->hadMacroDefinition() && !name->isKeyword(preprocessor_.getLangOpts()) &&
            name->getName() != "defined") {
            names_.insert(name->getName().str());
        }
    }

private:
    const clang::Preprocessor& preprocessor_;
    std::set<std::string>& names_;
};

} // namespace

twin::Expansion expand(const twin::Unit& unit, const twin::Dialect& dialect) {
    const BuildOptions options = parse_options(unit);
    // These two differ from plain accesses only in what the cache keeps.
    std::string predefines =
        "#define __builtin_nontemporal_store(value, pointer) ((void)(*(pointer) = (value)))\n"
        "#define __builtin_nontemporal_load(pointer) (*(pointer))\n";
    for (const std::string_view question : twin::compiler_questions) {
        predefines += fmt::format("#undef {0}\n#define {0}(name) {1}##name\n", question,
                                  twin::question_prefix(question));
    }
    for (const auto& [name, value] : dialect.macros) {
        predefines += fmt::format("#define {} {}\n", name, value);
    }

    twin::Expansion result{.options = options.others};
    std::set<std::string> unset;
    const CompileErrors errors =
        with_preprocessor(unit, options.include_folders, dialect, [&](clang::Preprocessor& preprocessor) {
            TokenPrinter printer{preprocessor, result};
            auto watcher = std::make_unique<UnsetMacros>(preprocessor, unset);
            preprocessor.setPreprocessToken(true);
            preprocessor.setTokenWatcher([&preprocessor, &tests = *watcher](const clang::Token& token) {
                if (preprocessor.isParsingIfOrElifDirective()) {
                    tests.test(token);
                }
            });
            preprocessor.addPPCallbacks(std::move(watcher));
            preprocessor.AddPragmaHandler(new PragmaPrinter{printer, "#pragma"});
            preprocessor.AddPragmaHandler("clang", new PragmaPrinter{printer, "#pragma clang"});
            preprocessor.setPredefines(predefines + options.directives);
            preprocessor.EnterMainSourceFile();
            clang::Token token{};
            for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
                printer.print(token);
            }
        });
    result.text += "\n";
    result.assumed_unset.assign(unset.begin(), unset.end());
    if (!errors.empty()) {
        result.error = "its source could not be preprocessed: " + errors.front().message;
    }
    return result;
}

} // namespace cleat::check::rewriter
