// The kernel itself: its parameters as objects, its hidden parameters, and its first and last steps.
#include "check/twin/layout.h"
#include "rewrite.hpp"

namespace cleat::check::rewriter {
namespace {

/// Gives each local variable its place in the group's memory.
void lay_out_group(Rewrite& rewrite) {
    std::uint64_t end = twin_ballot_bytes;
    bool is_used =
        llvm::any_of(rewrite.functions, [](const Function& function) { return function.has_meetings; });
    for (std::size_t index = 0; index < rewrite.twin.objects.size(); ++index) {
        const twin::Object& object = rewrite.twin.objects[index];
        if (object.space == Space::local) {
            const std::uint32_t traits = twin::local_traits(object, rewrite.selection);
            rewrite.definitions += fmt::format("#define TWIN_SHADOW_{} {}, {}\n", index, traits, end);
            end += twin::local_shadow_bytes(object.size, traits);
            is_used = is_used || twin::local_shadow_bytes(1, traits) != 0;
        }
    }
    rewrite.twin.group_bytes = is_used ? end : 0;
}

std::string origin_of_argument(const Rewrite& rewrite, std::size_t index) {
    const twin::Object& object = rewrite.twin.objects[index];
    if (object.kind == twin::Object::Kind::image) {
        return fmt::format("twin_nowhere({})", index);
    }
    if (object.kind == twin::Object::Kind::sampler) {
        return fmt::format("twin_argument(0, {0}, 0, twin_about_{0})", index);
    }
    if (object.space == Space::local) {
        return fmt::format(
            "TWIN_KEEP_local(twin_origin((size_t){0}, twin_about_{1}.x, {1}, {2}, twin_about_{1}.z))",
            object.name, index, twin::local_traits(object, rewrite.selection));
    }
    return fmt::format("TWIN_KEEP_{0}(twin_argument((size_t){1}, {2}, twin_marks_{2}, twin_about_{2}))",
                       space_name(object.space), object.name, index);
}

} // namespace

void enter_parameters(Rewrite& rewrite) {
    for (const clang::ParmVarDecl* parameter : rewrite.kernel->parameters()) {
        const clang::QualType type = parameter->getType();
        const bool is_value = !has_origin(type) && !type->isOpenCLSpecificType();
        rewrite.twin.value_sizes.push_back(is_value ? rewrite.types.size(type) : 0);
        if (!has_origin(type)) {
            continue;
        }
        twin::Object object{.name = parameter->getNameAsString(),
                            .parameter = static_cast<std::int32_t>(parameter->getFunctionScopeIndex()),
                            .declared = rewrite.source.line(parameter->getLocation())};
        if (type->isPointerType()) {
            object.space = space_of(type->getPointeeType());
            object.element_size = rewrite.types.size(rewrite.ast.getBaseElementType(type->getPointeeType()));
        } else {
            object.kind = type->isSamplerT() ? twin::Object::Kind::sampler : twin::Object::Kind::image;
        }
        const Reach::Node node = rewrite.reach.add_object(rewrite.twin.objects.size());
        if (const auto holder = rewrite.holders.find(parameter); holder != rewrite.holders.end()) {
            rewrite.reach.flow({node}, holder->second.nodes.front());
        }
        rewrite.twin.objects.push_back(object);
    }
}

void finish_kernel(Rewrite& rewrite, Function& kernel, bool starts_quiet) {
    lay_out_group(rewrite);
    std::string parameters = "__global uint* twin_report_buffer, __global ulong* twin_cell_buffer, "
                             "TWIN_GROUP ulong* twin_group_buffer, uint4 twin_launch";
    std::string prologue = fmt::format("    TwinItem twin_state = {{0}};\n"
                                       "    TwinOrigin twin_known[TWIN_KNOWN_OBJECTS] = {{{{0}}}};\n"
                                       "    __private TwinItem* const twin_item = &twin_state;\n"
                                       "    twin_begin(twin_item, twin_report_buffer, twin_cell_buffer, "
                                       "twin_group_buffer, twin_launch, twin_known);\n"
                                       "    twin_item->only_reads = {};\n",
                                       starts_quiet);
    for (std::size_t index = 0; index < rewrite.twin.objects.size(); ++index) {
        const twin::Object& object = rewrite.twin.objects[index];
        if (object.parameter < 0) {
            continue;
        }
        if (object.kind != twin::Object::Kind::image) {
            parameters += fmt::format(", __global uchar* twin_marks_{0}, ulong4 twin_about_{0}", index);
        }
        prologue += fmt::format("    TwinOrigin twin_origin_p{} = {};\n", object.parameter,
                                origin_of_argument(rewrite, index));
    }
    for (const clang::FunctionDecl* declaration : rewrite.kernel->redecls()) {
        add_parameters(rewrite, *declaration, parameters);
    }
    if (!kernel.has_meetings) {
        redirect_returns(rewrite, kernel, "goto twin_exit;");
        kernel.epilogue = "twin_exit:\n";
    }
    kernel.variables.insert(0, prologue);
    kernel.epilogue += "    twin_end(twin_item);\n";
}

void redirect_returns(Rewrite& rewrite, const Function& function, std::string_view jump) {
    for_each_node(function.declaration->getBody(), [&](const clang::Stmt& node) {
        const auto* exit = dyn_cast<clang::ReturnStmt>(&node);
        if (exit == nullptr) {
            return;
        }
        const clang::Expr* value = exit->getRetValue();
        const bool has_result = !function.declaration->getReturnType()->isVoidType();
        const std::string first = value == nullptr
                                      ? ""
                                      : fmt::format("{}({}); ", has_result ? "twin_result.value = " : "",
                                                    rewrite.source.text(value));
        rewrite.source.replace(exit, fmt::format("do {{ {}{} }} while (0)", first, jump));
    });
}

} // namespace cleat::check::rewriter
