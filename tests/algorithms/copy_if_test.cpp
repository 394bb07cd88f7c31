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

TEST_P(CopyIf, PartitionsAndCounts) {
    const Expression condition = Expression{"(x ^ i) % 3 < limit"}.with("limit", 1U);
    for_all_cases(&detail::Tuning::copy_if, detail::Traversal::runs, sizeof(std::uint32_t),
                  [&](const Case& c) {
                      const std::vector values = any_values<std::uint16_t>(c);
                      std::array<std::vector<std::uint16_t>, 2> parts;
                      for (std::size_t i = 0; i < values.size(); ++i) {
                          parts.at((values[i] ^ i) % 3 < 1 ? 0 : 1).push_back(values[i]);
                      }
                      const std::size_t met = parts[0].size();
                      parts[0].insert(parts[0].end(), parts[1].begin(), parts[1].end());
                      const Guarded input{queue(), values, c.offset};
                      const Guarded<std::uint16_t> output{queue(), c.size, c.offset + 1};
                      return partition(queue(), input.view(), output.view(), condition) == met &&
                             output.holds(parts[0]) && count_if(queue(), input.view(), condition) == met &&
                             any_of(queue(), input.view(), condition) == (met > 0) &&
                             all_of(queue(), input.view(), condition) == (met == c.size);
                  });
}

TEST_P(CopyIf, FindsUniqueKeysAndTheirLengths) {
    for_all_cases(&detail::Tuning::copy_if, detail::Traversal::runs, sizeof(float), [&](const Case& c) {
        std::vector values = any_values<float>(c);
        std::vector<float> firsts;
        std::vector<std::uint32_t> lengths;
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] = values[i % 5 == 1 ? i - 1 : i];
            if (firsts.empty() || !sorts_with(firsts.back(), values[i])) {
                firsts.push_back(values[i]);
                lengths.push_back(0);
            }
            ++lengths.back();
        }
        const Guarded keys{queue(), values, c.offset};
        const Guarded<float> alone{queue(), c.size, 1};
        const Guarded<float> counted{queue(), firsts.size(), 2};
        const Guarded<std::uint32_t> counts{queue(), firsts.size(), 0};
        return unique(queue(), keys.view(), alone.view()) == firsts.size() && alone.holds(firsts) &&
               run_lengths(queue(), keys.view(), counted.view(), counts.view()) == firsts.size() &&
               counted.holds(firsts) && counts.holds(lengths);
    });
}

} // namespace
} // namespace cleat::test
