// Numbers that are given beside an array, in a type that is not its own.
#include "devices.hpp"

#include <atomic>
#include <cmath>

namespace cleat::test {
namespace {

using testing::ElementsAre;

class GivenNumbers : public testing::Test {
protected:
    template <typename T, typename Value>
    T filled(const Value& value) const {
        const Buffer<T> one{queue, 1};
        fill(queue, one, value);
        return queue.download(one)[0];
    }

    Queue queue{Device::best()};
    Buffer<int> ints = queue.upload(std::vector{1, 2});
};

TEST_F(GivenNumbers, AreRefusedWhereTheyWouldWrapOrLoseAFraction) {
    constexpr std::int64_t large = (std::int64_t{1} << 32) + 5;
    EXPECT_THAT([&] { iota(queue, ints, large); },
                fails_with("iota: 'first' is 4294967301", "int32", "-2147483648 to 2147483647"));
    EXPECT_THAT([&] { fill(queue, ints, large); }, fails_with("fill: 'value' is 4294967301"));
    EXPECT_THAT([&] { return reduce(queue, ints, large, "a + b"); }, fails_with("reduce: 'initial'"));
    EXPECT_THAT([&] { return reduce(queue, View<int>{}, 0.5, "a + b"); }, fails_with("'initial' is 0.5"));
    EXPECT_THAT([&] { exclusive_scan(queue, ints, ints, NAN); },
                fails_with("exclusive_scan: 'initial' is nan"));
    EXPECT_THAT([&] { filled<std::uint8_t>(256); }, fails_with("0 to 255"));
    EXPECT_THAT([&] { filled<std::uint64_t>(-1); }, fails_with("is -1"));
    EXPECT_THAT([&] { filled<std::int64_t>(0x1p63); }, fails_with("int64"));
    EXPECT_THAT([&] { filled<std::int64_t>(UINT64_MAX); }, fails_with("18446744073709551615"));
    EXPECT_THAT([&] { filled<float>(1e39); }, fails_with("1e+39", "float32"));
    EXPECT_THAT([&] { filled<double>(1e400L); }, fails_with("beyond the range of double"));
    EXPECT_THAT([&] { filled<int>(std::atomic<std::int64_t>{large}); }, fails_with("4294967301"));
    EXPECT_THAT(queue.download(ints), ElementsAre(1, 2));
}

TEST_F(GivenNumbers, AreKeptWhereTheyFitAndRoundedForFloats) {
    enum Plain { three = 3 };
    EXPECT_EQ(filled<std::int8_t>(std::int64_t{-128}), -128);
    EXPECT_EQ(filled<std::int64_t>(std::int8_t{-2}), -2);
    EXPECT_EQ(filled<std::uint64_t>(1e19), 10'000'000'000'000'000'000U);
    EXPECT_EQ(filled<std::uint64_t>(static_cast<long double>(UINT64_MAX)), UINT64_MAX);
    EXPECT_EQ(filled<int>(three), 3);
    EXPECT_EQ(filled<int>(true), 1);
    EXPECT_EQ(filled<float>(0.1), 0.1F);
    EXPECT_EQ(filled<float>(16'777'217), 16'777'216.0F);
    EXPECT_EQ(filled<float>(-HUGE_VAL), -INFINITY);
    EXPECT_EQ(filled<double>(0.1F), static_cast<double>(0.1F));
    fill(queue, ints, {});
    EXPECT_THAT(queue.download(ints), ElementsAre(0, 0));
}

TEST_F(GivenNumbers, AreJudgedAlikeInWideTypesAndClasses) {
    __extension__ using Int128 = __int128;
    struct Fixed {
        double value;
        operator double() const { return value; }
        Fixed operator+() const { return *this; }
    };
    struct Either {
        operator int() const { return 1; }
        operator float() const { return 2; }
    };
    EXPECT_THAT([&] { filled<int>((Int128{1} << 70) + 5); }, fails_with("fill: 'value' is 1.18"));
    EXPECT_THAT([&] { filled<std::int64_t>(Int128{INT64_MIN} - 1); }, fails_with("rounded to -92"));
    EXPECT_THAT([&] { filled<int>(1 + 0x1p-60L); }, fails_with("rounded to 1"));
    EXPECT_THAT([&] { filled<std::int64_t>(0x1p53L + 0.5L); }, fails_with("rounded to 9007199254740992"));
    EXPECT_THAT([&] { filled<int>(Fixed{2.5}); }, fails_with("is 2.5"));
    EXPECT_EQ(filled<std::int64_t>(Int128{INT64_MIN} + 1), INT64_MIN + 1);
    EXPECT_EQ(filled<int>(Fixed{2}), 2);
    EXPECT_EQ(filled<int>(Either{}), 1);
    EXPECT_EQ(filled<float>(Either{}), 2);
    EXPECT_EQ(filled<float>(0.1L), 0.1F);
    EXPECT_TRUE(std::signbit(filled<double>(-0.0L)));
}

struct Undefined {
    static const int five = 5;
};

TEST_F(GivenNumbers, MayBeWhateverAParameterOfTheElementsTypeTakes) {
    fill(queue, ints, Undefined::five);
    struct Counter {
        int last = 0;
        operator int() { return ++last; }
    } counter;
    struct {
        int three : 4 = 3;
    } bits;
    EXPECT_EQ(reduce(queue, ints, counter, "a + b"), 11);
    EXPECT_EQ(reduce(queue, ints, bits.three, "a + b"), 13);
}

} // namespace
} // namespace cleat::test
