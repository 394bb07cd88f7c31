#include "samples.hpp"

namespace cleat::test {
namespace {

class CopyIf : public OnPath {
protected:
    static Expression above(auto threshold) {
        return Expression{"x > threshold && i != 5"}.with("threshold", threshold);
    }

    template <typename T>
    void check() const {
        for_all_cases(&detail::Tuning::copy_if, detail::Traversal::runs, sizeof(T), [&](const Case& c) {
            const std::vector values = small_values<T>(c);
            const auto threshold = static_cast<T>(static_cast<int>(c.seed % 8) - 3); // keeps from all to none
            std::vector<T> expected;
            std::ranges::copy_if(values, std::back_inserter(expected), [&](const T& value) {
                return value > threshold && &value - values.data() != 5;
            });
            const Guarded input{queue(), values, c.offset};
            const Guarded<T> output{queue(), expected.size() + c.offset % 2, c.offset + 1};
            return copy_if(queue(), input.view(), output.view(), above(threshold)) == expected.size() &&
                   output.holds(expected);
        });
    }
};
ON_ALL_PATHS(CopyIf);

TEST_P(CopyIf, KeepsWhatMeetsTheCondition) {
    check<float>();
    check<std::int64_t>();
}

TEST_P(CopyIf, StopsAtTheEndOfAShortOutput) {
    const Buffer input = queue().upload(std::vector(40'000, 1.0F));
    for (const std::size_t room : {0U, 20'000U, 39'998U}) {
        const Guarded<float> output{queue(), room, 1};
        EXPECT_THAT([&] { return copy_if(queue(), input, output.view(), above(0.0F)); },
                    fails_with("copy_if", "39,999 elements", "'output' has room for"));
        EXPECT_TRUE(output.holds(std::vector(room, 1.0F)));
    }
}

} // namespace
} // namespace cleat::test
