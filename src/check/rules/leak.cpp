// Counts the live objects of each creation site. The verdict is the command's: only it sees the end.
#include "check/rules/rules.hpp"

#include <utility>

namespace cleat::check {
namespace {

class Leak final : public Rule {
public:
    explicit Leak(Model& model) : model_{model}, journal_{model.reporter().journal()} {}

    void acquired(const Object& object) override {
        Tally& tally = tally_of(object);
        const std::uint64_t count = ++journal_.counter(tally.objects);
        journal_.counter(tally.bytes) += bytes_held_by(object);
        if (count > tally.most) {
            tally.most = count;
            if (std::exchange(tally.commands_at_most, model_.commands_so_far()) != model_.commands_so_far()) {
                ++journal_.counter(tally.rounds);
            }
        }
    }

    void released(const Object& object) override {
        Tally& tally = tally_of(object);
        journal_.counter(tally.bytes) -= bytes_held_by(object);
        if (--journal_.counter(tally.objects) == 0) {
            journal_.counter(tally.rounds) = 0;
            tally.most = 0;
        }
    }

private:
    struct Tally {
        CounterId objects = 0;
        CounterId bytes = 0;
        CounterId rounds = 0;
        std::uint64_t most = 0;
        std::uint64_t commands_at_most = UINT64_MAX;
    };

    Tally& tally_of(const Object& object) {
        const auto [entry, is_new] = tallies_.try_emplace(std::pair{object.created_at, object.kind});
        Tally& tally = entry->second;
        if (is_new) {
            constexpr std::array release_functions{
                "clReleaseDevice",    "clReleaseContext", "clReleaseCommandQueue",
                "clReleaseMemObject", "clSVMFree",        "clReleaseSampler",
                "clReleaseProgram",   "clReleaseKernel",  "clReleaseEvent"};
            const bool is_unified =
                object.kind == ObjectKind::svm && static_cast<const Memory&>(object).is_unified;
            tally = {journal_.new_counter(), journal_.new_counter(), journal_.new_counter()};
            journal_.append(CreationRecord{
                std::string{object.noun()},
                is_unified ? "clMemFreeINTEL" : release_functions.at(static_cast<std::size_t>(object.kind)),
                host_site("creation", object.created_at), tally.objects, tally.bytes, tally.rounds});
        }
        return tally;
    }

    Model& model_;
    JournalWriter& journal_;
    std::map<std::pair<const Stack*, ObjectKind>, Tally> tallies_;
};

} // namespace

std::unique_ptr<Rule> make_leak_rule(Model& model) {
    return std::make_unique<Leak>(model);
}

} // namespace cleat::check
