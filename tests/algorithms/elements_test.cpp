// Elements other than numbers of 32 and 64 bits.
#include "core/platforms.hpp"
#include "samples.hpp"

namespace cleat::test {
namespace {

using Float4 = Vector<float, 4>;

struct Lanewise {
    using Value = Float4;
    static constexpr std::string_view text = "a + b";

    static std::vector<Value> values(const Case& c) {
        std::vector<Value> vectors;
        for (const float value : small_values<float>(c)) {
            vectors.push_back({value, -value, 1, value * value});
        }
        return vectors;
    }

    Value operator()(const Value& a, const Value& b) const {
        return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
    }
};

/// Too large for a GPU's usual tile to fit in local memory.
struct Ledger {
    std::array<std::int64_t, 20> accounts;
};
CLEAT_STRUCT(Ledger, accounts);

struct Tagged {
    std::uint8_t tag;
    std::int32_t count;
};
CLEAT_STRUCT(Tagged, tag, count);

TEST(ElementsThatStartWithAByte, AreRightOrRefused) {
    const Queue queue{Device::best()};
    const Buffer tagged = queue.upload(std::vector(300'000, Tagged{7, 1}));
    const auto total = [&] { return reduce(queue, tagged, Tagged{}, "(Tagged){b.tag, a.count + b.count}"); };
    if (detail::is_rusticl_before(25, queue.device().info())) {
        EXPECT_THAT(total, fails_with("reduce: ", "Tagged", "starts with the byte 'tag'"));
    } else {
        EXPECT_EQ(total().count, 300'000);
    }
}

class Elements : public OnPath {
protected:
    template <typename Operation>
    void check_totals() const {
        using T = typename Operation::Value;
        for_all_cases(&detail::Tuning::scan, detail::Traversal::runs, sizeof(T), [&](const Case& c) {
            const std::vector<T> values = Operation::values(c);
            const T initial = Operation::values({1, 0, UINT64_MAX, 5}).front();
            std::vector<T> totals(c.size);
            std::exclusive_scan(values.begin(), values.end(), totals.begin(), initial, Operation{});
            const T total = std::accumulate(values.begin(), values.end(), initial, Operation{});
            const Guarded array{queue(), values, c.offset};
            const T reduced = reduce(queue(), array.view(), initial, Operation::text);
            exclusive_scan(queue(), array.view(), array.view(), initial, Operation::text);
            return same_bits<T>({reduced}, {total}) && array.holds(totals);
        });
    }

    template <typename Key, typename Operation>
    void check_totals_by_key() const {
        using T = typename Operation::Value;
        for_all_cases(&detail::Tuning::reduce_by_key, detail::Traversal::runs,
                      std::max<std::size_t>(4, sizeof(T)), [&](const Case& c) {
                          const std::vector<Key> keys =
                              any_values<Key>({c.size, 0, std::min<std::uint64_t>(c.variety, 2), c.seed});
                          const std::vector<T> values = Operation::values(c);
                          std::vector<Key> firsts;
                          std::vector<T> totals;
                          for (std::size_t i = 0; i < c.size; ++i) {
                              if (i > 0 && sorts_with(keys[i - 1], keys[i])) {
                                  totals.back() = Operation{}(totals.back(), values[i]);
                              } else {
                                  firsts.push_back(keys[i]);
                                  totals.push_back(values[i]);
                              }
                          }
                          const Guarded<Key> found_keys{queue(), c.size, 1};
                          const Guarded<T> found_totals{queue(), c.size, 2};
                          return reduce_by_key(queue(), Guarded{queue(), keys, c.offset}.view(),
                                               Guarded{queue(), values, 1}.view(), found_keys.view(),
                                               found_totals.view(), Operation::text) == firsts.size() &&
                                 found_keys.holds(firsts) && found_totals.holds(totals);
                      });
    }
};
ON_ALL_PATHS(Elements);

TEST_P(Elements, BytesWrapInTotals) {
    check_totals<Addition<std::uint8_t>>();
    check_totals_by_key<std::int8_t, Addition<std::int16_t>>();
}

TEST_P(Elements, StructsAreCombinedInTheirOrder) {
    check_totals<Chaining>();
    check_totals_by_key<std::uint64_t, Chaining>();
}

TEST_P(Elements, VectorsAreAddedByLanes) {
    if (GetParam() != Path::look_back) {
        check_totals<Lanewise>();
    }
}

TEST_P(Elements, StructsAreChosenByTheirMembers) {
    for_all_cases(&detail::Tuning::copy_if, detail::Traversal::runs, sizeof(Chain), [&](const Case& c) {
        std::vector chains = Chaining::values(c);
        const Guarded input{queue(), chains, c.offset};
        const Guarded<Chain> output{queue(), c.size, 1};
        std::erase_if(chains, [](const Chain& chain) { return chain.matrix[0] % 3 != 0; });
        return copy_if(queue(), input.view(), output.view(), "x.matrix[0] % 3 == 0") == chains.size() &&
               output.holds(chains);
    });
}

TEST_P(Elements, LargeStructsGetSmallerTiles) {
    Ledger entry{};
    std::iota(entry.accounts.begin(), entry.accounts.end(), 1);
    const Buffer<Ledger> ledgers{queue(), 3001};
    fill(queue(), ledgers, entry);
    inclusive_scan(queue(), ledgers, ledgers,
                   Expression{"merged(a, b)"}.with_source(
                       "static Ledger merged(Ledger a, Ledger b) {\n"
                       "    Ledger both;\n"
                       "    for (int k = 0; k < 20; ++k) both.accounts[k] = a.accounts[k] + b.accounts[k];\n"
                       "    return both;\n}"));
    std::int64_t count = 0;
    for (const Ledger& total : queue().download(ledgers)) {
        ++count;
        ASSERT_TRUE(total.accounts.front() == count && total.accounts.back() == 20 * count) << count;
    }
}

class HalfElements : public OnPath {};
ON_BOTH_PATHS(HalfElements);

TEST_P(HalfElements, ConvertAsOnTheHost) {
    const Buffer<std::uint16_t> bits{queue(), 1 << 16};
    const Buffer<float> floats{queue(), bits.size()};
    iota(queue(), bits);
    transform(queue(), bits.as<Half>(), floats, "x");
    std::vector values = queue().download(floats);
    for (std::size_t pattern = 0; pattern < values.size(); ++pattern) {
        const float expected = Half::from_bits(static_cast<std::uint16_t>(pattern));
        ASSERT_TRUE(std::isnan(expected) ? std::isnan(values[pattern])
                                         : same_bits<float>({expected}, {values[pattern]}))
            << pattern;
    }

    // Each tie between two halves, and the floats beside it.
    for (std::size_t pattern = 0; pattern < 0x7c00; ++pattern) {
        const float tie = pattern == 0x7bff ? 65520 : (values[pattern] + values[pattern + 1]) / 2;
        values.insert(values.end(),
                      {tie, std::nextafter(tie, 0.0F), -std::nextafter(tie, INFINITY), tie * 1e9F});
    }
    const Buffer<Half> rounded{queue(), values.size()};
    transform(queue(), queue().upload(values), rounded, "x");
    const std::vector halves = queue().download(rounded);
    for (std::size_t i = 0; i < values.size(); ++i) {
        ASSERT_TRUE(std::isnan(values[i]) ? std::isnan(halves[i])
                                          : halves[i].bits() == Half{values[i]}.bits())
            << values[i];
    }
}

TEST_P(HalfElements, AreFilledCountedAndAdded) {
    const Buffer<Half> halves{queue(), 70'000};
    fill(queue(), halves, 0.1);
    EXPECT_EQ(sum(queue(), halves), 70'000.0 * Half{0.1L});
    EXPECT_THAT([&] { fill(queue(), halves, 65'520); }, fails_with("65520", "float16", "up to 65504"));

    iota(queue(), halves, 0x1p-24);
    const std::vector counted = queue().download(halves);
    for (std::size_t i = 0; i < counted.size(); ++i) {
        ASSERT_EQ(counted[i].bits(), Half{0x1p-24L + static_cast<long double>(i)}.bits()) << i;
    }

    const View<Half> few = halves.slice(1, 10);
    const Buffer<std::uint64_t> counts{queue(), 2};
    histogram(queue(), few, counts, Half{0}, 6.5);
    EXPECT_THAT(queue().download(counts), testing::ElementsAre(3, 3));
    EXPECT_EQ(reduce(queue(), few, 0.5, "a + b"), 55.5F);
}

TEST_P(HalfElements, ComeInVectors) {
    using Half3 = Vector<Half, 3>;
    const Buffer<Half3> vectors{queue(), 2};
    fill(queue(), vectors, Half3{Half{1}, Half{2}, Half{3}});
    transform(queue(), vectors, vectors, "x.zxy / 2 + (float)i");
    EXPECT_EQ(reduce(queue(), vectors, {}, "a + b"), (Half3{Half{4}, Half{2}, Half{3}}));
}

TEST_P(HalfElements, HaveExtremes) {
    for_all_cases(&detail::Tuning::extreme, detail::Traversal::stripes, sizeof(Half), [&](const Case& c) {
        std::vector values = any_values<Half>({c.size + 1, 0, c.variety, c.seed});
        if (c.seed % 3 != 0) {
            std::ranges::replace_if(
                values, [](Half value) { return std::isnan(value); }, Half{-3});
        }
        const auto nan = std::ranges::find_if(values, [](Half value) { return std::isnan(value); });
        const auto highest = nan != values.end() ? nan : std::max_element(values.begin(), values.end());
        const Guarded array{queue(), values, c.offset};
        return std::cmp_equal(argmax(queue(), array.view()), highest - values.begin()) &&
               maximum(queue(), array.view()).bits() == highest->bits();
    });
}

} // namespace
} // namespace cleat::test
