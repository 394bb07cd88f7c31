// Inline PTX. One load, store or atomic on global memory is understood; the rest must keep to registers.
#include "check/twin/layout.h"
#include "steps.hpp"

#include <llvm/Support/Regex.h>

namespace cleat::check::rewriter {
namespace {

/// The pointer in an operand, which may be cast to an integer.
const clang::Expr* pointer_operand(const clang::Expr* operand) {
    for (const clang::Expr* inner = operand->IgnoreParens();;) {
        const auto* conversion = dyn_cast<clang::CastExpr>(inner);
        if (inner->getType()->isPointerType() || conversion == nullptr) {
            return inner->getType()->isPointerType() ? inner : nullptr;
        }
        inner = conversion->getSubExpr()->IgnoreParens();
    }
}

void check_instruction(Rewrite& rewrite, const clang::GCCAsmStmt& statement, llvm::StringRef text) {
    // The operation, its modifiers, the bits of an element, and the operand that is the address.
    const llvm::Regex form{
        R"(^[^[]*(^|[^.a-z])(ld|st|atom|red)([.a-zA-Z0-9:_]*)\.[bsuf](8|16|32|64)[[:space:]][^[;]*\[ *%([0-9]+) *\][^[]*$)"};
    llvm::SmallVector<llvm::StringRef> parts;
    unsigned bits = 0;
    unsigned operand = 0;
    const bool is_known = form.match(text, &parts) && !parts[4].getAsInteger(10, bits) &&
                          !parts[5].getAsInteger(10, operand) && operand >= statement.getNumOutputs();
    const clang::Expr* pointer =
        is_known ? pointer_operand(statement.getInputExpr(operand - statement.getNumOutputs())) : nullptr;
    if (pointer == nullptr || space_of(pointer->getType()->getPointeeType()) != Space::global) {
        throw Unsupported{
            fmt::format("the inline assembly in line {} reaches memory in a way that is not understood",
                        rewrite.source.line(statement.getBeginLoc()).line)};
    }

    const llvm::StringRef operation = parts[2];
    const llvm::StringRef modifiers = parts[3];
    const std::uint32_t size =
        bits / 8 * (modifiers.contains(".v4") ? 4 : (modifiers.contains(".v2") ? 2 : 1));
    const bool is_ordered = llvm::Regex{"volatile|relaxed|acquire|release|\\.cv|\\.cg"}.match(modifiers) ||
                            operation == "atom" || operation == "red";
    const Effect effect{.reads = operation != "st",
                        .writes = operation != "ld",
                        .is_atomic = is_ordered,
                        .write = is_ordered ? Write::none : Write::stores,
                        .acquires = is_ordered && (operation == "ld" || operation == "atom") &&
                                    (modifiers.contains(".acq") || rewrite.flow.decides_branch(statement))};
    const Shape shape{.size = size, .alignment = size, .spans = {{0, size}}, .parts = {.size = size}};
    const std::string admitted = rewrite.add_variable("TwinPlace_global", "place");
    const std::string address =
        enter_access(rewrite, statement, place_behind(rewrite, pointer), shape, effect);
    rewrite.source.replace(pointer,
                           fmt::format("({}({}, &{}) ? {}.at : (__global char*)(twin_item->report + {}))",
                                       define_admit(rewrite.preamble, shape, effect), address, admitted,
                                       admitted, effect.writes ? "twin_sink_at" : "twin_zeros_at"));
}

/// An output such as `values[k]` goes to a spare variable if it is out of bounds.
void check_output(Rewrite& rewrite, const clang::Expr* output) {
    const std::optional<Place> place = place_of(rewrite, output, true);
    if (!place || is_always_valid(rewrite, *place, rewrite.types.size(output->getType()))) {
        return;
    }
    if (place->space != Space::private_memory) {
        throw Unsupported{"its inline assembly has an output in shared memory"};
    }
    const Shape shape = rewrite.types.shape(output->getType(), place->space, place->alignment);
    const Effect effect{.writes = true};
    const std::string spare = rewrite.add_variable(shape.value_type, "spare");
    const std::string admitted = rewrite.add_variable("TwinPlace_private", "place");
    rewrite.source.replace(output, fmt::format("(*({}({}, &{}) ? (__private {}*){}.at : &{}))",
                                               define_admit(rewrite.preamble, shape, effect),
                                               enter_access(rewrite, *output, *place, shape, effect),
                                               admitted, shape.memory_type, admitted, spare));
}

} // namespace

void check_assembly(Rewrite& rewrite, const clang::GCCAsmStmt& statement) {
    const std::string assembly = assembly_text(statement);
    const llvm::StringRef text = assembly;
    for (const clang::Expr* output : statement.outputs()) {
        check_output(rewrite, output);
    }
    if (text.contains('[') && !starts_with(text.ltrim(), "prefetch")) {
        check_instruction(rewrite, statement, text);
    }
    if (text.contains("bar") || text.contains("fence")) {
        rewrite.ordering.mends_fences = true;
        note_wait(rewrite, statement, Ordering::Wait::Scope::group, "the inline assembly");
        rewrite.source.insert(rewrite.source.before(statement.getBeginLoc()),
                              "if (twin_synchronize(twin_item, false), 0) {} else ");
    }
}

} // namespace cleat::check::rewriter
