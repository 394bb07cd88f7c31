// Private variables that are read before they have a value. The reads are chosen here, from the control flow,
// and the twin reports those that it comes to.
#include "rewrite.hpp"

#include <clang/AST/ParentMap.h>
#include <clang/Analysis/Analyses/UninitializedValues.h>
#include <clang/Analysis/AnalysisDeclContext.h>
#include <clang/Analysis/CFG.h>
#include <llvm/ADT/SetVector.h>

namespace cleat::check::rewriter {
namespace {

bool is_logical(const clang::Stmt& node) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(&node);
    return binary != nullptr && binary->isLogicalOp();
}

/// Whether a built-in function may leave an argument, or lanes of it, unused.
bool chooses_among_arguments(llvm::StringRef builtin) {
    return builtin.contains("select") || builtin.contains("shuffle") || builtin.contains("broadcast");
}

class UnsetReads final : public clang::UninitVariablesHandler {
public:
    explicit UnsetReads(Rewrite& rewrite)
        : rewrite_{rewrite}, function_{*rewrite.current->declaration}, analysis_{nullptr, &function_},
          parents_{function_.getBody()} {
        analysis_.getCFGBuildOptions().setAllAlwaysAdd();
    }

    void find() {
        const clang::CFG* flow = analysis_.getCFG();
        if (flow == nullptr) {
            return;
        }
        for_each_node(function_.getBody(), [&](const clang::Stmt& node) {
            if (const clang::Expr* lvalue = addressed_lvalue(node)) {
                exempt_.insert(named_variable(lvalue));
            }
        });
        clang::UninitVariablesAnalysisStats unused{};
        clang::runUninitializedVariablesAnalysis(function_, *flow, analysis_, *this, unused);
        for (const auto& [name, is_always_unset] : suspects_) {
            const clang::VarDecl* variable = named_variable(name);
            const clang::Stmt& read = *parents_.getParentIgnoreParens(name);
            if (!exempt_.contains(variable) && is_used(read) && has_effect(variable) &&
                (is_always_unset || (is_decisive(read, variable) && precedes_every_set(*name)))) {
                enter(read, *name);
            }
        }
    }

    void handleUseOfUninitVariable(const clang::VarDecl* variable, const clang::UninitUse& use) override {
        const auto* name = dyn_cast<clang::DeclRefExpr>(use.getUser());
        const clang::QualType type = variable->getType();
        if (name != nullptr && space_of(type) == Space::private_memory && !type->isOpenCLSpecificType()) {
            suspects_.emplace_back(name, use.getKind() == clang::UninitUse::Always);
        }
    }

    /// `int x = x` is how a program says that it means it.
    void handleSelfInit(const clang::VarDecl* variable) override { exempt_.insert(variable); }

private:
    /// False for a value that is dropped, or only copied to where it may never be used.
    bool is_used(const clang::Stmt& value) const {
        if (changed_lvalue(value) != nullptr) {
            return true;
        }
        if (rewrite_.discarded.contains(&value)) {
            return false;
        }
        const clang::Stmt& user = *parents_.getParent(&value);
        if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&user)) {
            return &value == choice->getCond() ||
                   (!choice->getCond()->getType()->isVectorType() && is_used(user));
        }
        if (isa<clang::ParenExpr, clang::CastExpr>(user)) {
            return is_used(user);
        }
        if (const auto* binary = dyn_cast<clang::BinaryOperator>(&user);
            binary != nullptr && binary->getOpcode() == clang::BO_Assign) {
            return space_of(binary->getLHS()->getType()) == Space::global;
        }
        return !isa<clang::DeclStmt, clang::InitListExpr, clang::ReturnStmt, clang::AsmStmt>(user) &&
               own_callee(user) == nullptr && !chooses_among_arguments(builtin_name(user));
    }

    const clang::Stmt* full_expression(const clang::Stmt& part) const {
        const clang::Stmt* parent = parents_.getParent(&part);
        return isa<clang::Expr>(parent) ? full_expression(*parent) : &part;
    }

    /// Whether a node is part of a statement that only changes the variable.
    bool feeds(const clang::Stmt& node, const clang::VarDecl* variable) const {
        const clang::Stmt* whole = full_expression(node);
        const clang::Expr* target = changed_lvalue(*whole);
        return target != nullptr && named_variable(target) == variable && rewrite_.discarded.contains(whole);
    }

    /// False for a total that nothing ever looks at.
    bool has_effect(const clang::VarDecl* variable) const {
        return any_node(function_.getBody(), [&](const clang::Stmt& node) {
            const auto* name = dyn_cast<clang::DeclRefExpr>(&node);
            return name != nullptr && name->getDecl() == variable && !feeds(node, variable);
        });
    }

    /// Whether a read decides the variable's next value or a branch, with nothing around it that could set
    /// the first turn of a loop apart.
    bool is_decisive(const clang::Stmt& read, const clang::VarDecl* variable) const {
        const clang::Stmt* whole = full_expression(read);
        const bool has_choice = any_node(whole, [](const clang::Stmt& node) {
            return is_logical(node) || own_callee(node) != nullptr ||
                   chooses_among_arguments(builtin_name(node));
        });
        const clang::Stmt& statement = *parents_.getParent(whole);
        const auto* branch = dyn_cast<clang::IfStmt>(&statement);
        return !has_choice && (feeds(read, variable) || whole == as_loop(statement).condition ||
                               (branch != nullptr && whole == branch->getCond()));
    }

    /// Whether a node may give the variable a value: it assigns to it, or names it other than to read it.
    bool may_set(const clang::Stmt& node, const clang::VarDecl* variable) const {
        if (const auto* name = dyn_cast<clang::DeclRefExpr>(&node)) {
            const clang::Stmt& user = *parents_.getParentIgnoreParens(name);
            return name->getDecl() == variable && loaded_lvalue(user) == nullptr &&
                   changed_lvalue(user) == nullptr;
        }
        const clang::Expr* target = changed_lvalue(node);
        return target != nullptr && named_variable(target) == variable;
    }

    /// Whether no path sets the variable before it first comes to this read. Clang only suspects
    /// `sum = sum + x` in a loop, because later turns have a value.
    bool precedes_every_set(const clang::DeclRefExpr& name) {
        const clang::VarDecl* variable = named_variable(&name);
        llvm::SetVector<const clang::CFGBlock*> blocks;
        blocks.insert(&analysis_.getCFG()->getEntry());
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            const clang::CFGBlock& block = *blocks[index];
            const clang::Stmt* first = nullptr;
            for (const clang::CFGElement& element : block) {
                const auto step = element.getAs<clang::CFGStmt>();
                if (step && (step->getStmt() == &name || may_set(*step->getStmt(), variable))) {
                    first = step->getStmt();
                    break;
                }
            }
            if (first != nullptr && first != &name) {
                return false;
            }
            for (const clang::CFGBlock* next : block.succs()) {
                if (first == nullptr && next != nullptr) {
                    blocks.insert(next);
                }
            }
        }
        return !variable->hasInit();
    }

    void enter(const clang::Stmt& read, const clang::DeclRefExpr& name) {
        const clang::VarDecl& variable = *named_variable(&name);
        const auto [flag, is_new] = flags_.try_emplace(&variable);
        if (is_new) {
            flag->second = rewrite_.add_variable("bool", "told", "false");
        }
        // A compiler may drop all code that depends on no value, and the report with it.
        if (is_new && !variable.hasInit() && !variable.hasAttrs() && !variable.getType()->isRecordType()) {
            rewrite_.source.insert(rewrite_.source.after(variable.getEndLoc()), " = 0");
        }
        const auto declaration = static_cast<std::int32_t>(rewrite_.add_site(variable.getLocation(), {}));
        const std::uint32_t site = rewrite_.add_site(
            name.getLocation(), {.reads = true, .name = variable.getNameAsString(), .related = declaration});
        rewrite_.unset_reads[&read] = fmt::format("twin_read_unset(twin_item, {}, &{})", site, flag->second);
    }

    Rewrite& rewrite_;
    const clang::FunctionDecl& function_;
    clang::AnalysisDeclContext analysis_;
    clang::ParentMap parents_;
    std::vector<std::pair<const clang::DeclRefExpr*, bool>> suspects_; ///< and whether Clang is certain
    std::set<const clang::VarDecl*> exempt_;
    std::map<const clang::VarDecl*, std::string> flags_; ///< say that a variable has been reported
};

} // namespace

void find_unset_reads(Rewrite& rewrite) {
    UnsetReads{rewrite}.find();
}

void check_unset_read(Rewrite& rewrite, const clang::Stmt& node) {
    if (const auto report = rewrite.unset_reads.find(&node); report != rewrite.unset_reads.end()) {
        // Two pairs of parentheses, since after a cast to a vector one pair would list its lanes.
        rewrite.source.replace(&node, fmt::format("(({}, {}))", report->second, rewrite.source.text(&node)));
    }
}

} // namespace cleat::check::rewriter
