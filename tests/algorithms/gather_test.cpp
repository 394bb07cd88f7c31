#include "samples.hpp"

namespace cleat::test {
namespace {

class Gather : public OnPath {
protected:
    template <typename Operation>
    void check() const {
        using T = typename Operation::Value;
        for_all_cases(
            &detail::Tuning::transform, detail::Traversal::stripes, std::max<std::size_t>(4, sizeof(T)),
            [&](const Case& c) {
                const std::vector<T> values = Operation::values(c);
                const std::vector order = sorted_order(any_values<std::uint32_t>(c), {});
                const Guarded indexes{queue(), order, c.offset};
                const Guarded<T> gathered{queue(), c.size, c.offset};
                const Guarded<T> scattered{queue(), c.size + 2, 1};
                gather(queue(), Guarded{queue(), values, 2}.view(), indexes.view(), gathered.view());
                scatter(queue(), gathered.view(), indexes.view(), scattered.view());
                return gathered.holds(picked(values, order)) && scattered.holds(values);
            });
    }
};
ON_BOTH_PATHS(Gather);

TEST_P(Gather, IsUndoneByScatter) {
    check<Addition<std::int16_t>>();
    check<Chaining>();
}

} // namespace
} // namespace cleat::test
