#include "samples.hpp"

namespace cleat::test {
namespace {

using testing::ElementsAre;

class LazyInputs : public OnPath {};
ON_ALL_PATHS(LazyInputs);

TEST_P(LazyInputs, AreReadByEachAlgorithmAsAnArrayIs) {
    const std::vector<std::int32_t> entries{5, -1, 7, 0, 3, 3, -9};
    const Buffer table = queue().upload(entries);
    for (const Case& c : {Case{1, 0, 9, 1}, Case{1000, 3, 2, 2}, Case{150'003, 0, UINT64_MAX, 3}}) {
        const std::vector codes = any_values<std::uint8_t>(c);
        const std::vector weights = small_values<std::int16_t>(c);
        std::vector<std::int32_t> values(c.size);
        for (std::size_t i = 0; i < c.size; ++i) {
            values[i] = entries[codes[i] % 7] * weights[i] + (i < 500 ? 1 : 0);
        }
        const auto lazy = Lazy<std::int32_t>{"table[codes[i] % 7] * weights[i] + (i - 500 < 0)"}
                              .with("table", table)
                              .with("codes", Guarded{queue(), codes, c.offset}.view())
                              .with("weights", Guarded{queue(), weights, c.offset}.view());
        if (c.offset != 0 && !on_own_path()) { // each alignment costs its builds
            continue;
        }
        const Buffer stored = queue().upload(values);
        const std::int32_t total = std::accumulate(values.begin(), values.end(), 0);
        EXPECT_EQ(lazy.size(), c.size);
        EXPECT_EQ(reduce(queue(), lazy, 0, "a + b"), total);

        const Guarded<std::int32_t> output{queue(), c.size, 0};
        std::vector<std::int32_t> expected(c.size);
        inclusive_scan(queue(), lazy, output.view());
        std::inclusive_scan(values.begin(), values.end(), expected.begin());
        EXPECT_TRUE(output.holds(expected));

        const Guarded<std::int32_t> kept{queue(), c.size, 0};
        expected = values;
        std::erase_if(expected, [](std::int32_t value) { return value <= 0; });
        EXPECT_EQ(copy_if(queue(), lazy, kept.view(), "x > 0"), expected.size());
        EXPECT_TRUE(kept.holds(expected));
        if (GetParam() == Path::look_back) {
            continue;
        }

        assign(queue(), output.view(), lazy);
        EXPECT_TRUE(output.holds(values));
        EXPECT_EQ(sum(queue(), lazy), total);
        EXPECT_EQ(argmin(queue(), lazy), std::ranges::min_element(values) - values.begin());
        const Buffer<std::uint64_t> counts{queue(), 5};
        histogram(queue(), lazy, counts.slice(0, 2), -8, 8);
        histogram(queue(), stored, counts.slice(2, 2), -8, 8);
        EXPECT_EQ(queue().download(counts.slice(0, 2)), queue().download(counts.slice(2, 2)));
    }
}

/// Has a name that the kernels use too.
struct Tile {
    float scale;
    std::int8_t shift;
};
CLEAT_STRUCT(Tile, scale, shift);

class Expressions : public testing::Test {
protected:
    template <typename T>
    std::vector<T> elements_of(const Lazy<T>& lazy) const {
        const Buffer<T> stored{queue, lazy.size()};
        assign(queue, stored, lazy);
        return queue.download(stored);
    }

    Queue queue{Device::best()};
    Buffer<int> four = queue.upload(std::vector{10, 20, 30, 40});
    Buffer<int> two = queue.upload(std::vector{1, 2});
};

TEST_F(Expressions, HaveASignedIndexOnlyInALazy) {
    EXPECT_THAT(elements_of(Lazy<float>{2, "i - 2500"}), ElementsAre(-2500, -2499));
    transform(queue, two, two, "i - 2500 > 0");
    EXPECT_THAT(queue.download(two), ElementsAre(1, 1));
}

TEST_F(Expressions, ReadOnlyWhatTheirConditionsChoose) {
    const auto joined =
        Lazy<int>{6, "i < 2 ? first[i] : second[i - 2]"}.with("first", two).with("second", four);
    EXPECT_THAT(elements_of(joined), ElementsAre(1, 2, 10, 20, 30, 40));
    EXPECT_THAT(elements_of(Lazy<int>{5, "all[i + 1] - all[ i ] /* all[9] */"}.with("all", joined)),
                ElementsAre(1, 8, 10, 10, 10));
}

TEST_F(Expressions, TakeAnyNumberOfNames) {
    std::string text = "0";
    for (int name = 0; name < 20; ++name) {
        text += " + k" + std::to_string(name) + " * x" + std::to_string(name) + "[i]";
    }
    Lazy<int> lazy{text};
    for (int name = 0; name < 20; ++name) {
        lazy = lazy.with("k" + std::to_string(name), name).with("x" + std::to_string(name), two);
    }
    EXPECT_THAT(elements_of(lazy), ElementsAre(190, 380));

    for (int name = 20; name < 5000; ++name) {
        lazy = lazy.with("k" + std::to_string(name), name);
    }
    EXPECT_THAT([&] { elements_of(lazy); }, fails_with("bytes of kernel arguments", "into an array"));
}

TEST_F(Expressions, MayUseTheNamesOfTheKernels) {
    const std::string source = "#define ROW 3\nstatic int gather(Tile tile, int ITEMS) { return tile.scale * "
                               "ITEMS + tile.shift + ROW; }";
    const auto lazy =
        Lazy<int>{"gather(Total, x[i]) + BOUND"}.with("x", two).with("Total", Tile{2, -1}).with("BOUND", 100);
    EXPECT_EQ(reduce(queue, lazy.with_source(source), 0, Expression{"a + b + ROW - 3"}.with_source(source)),
              210);
}

TEST_F(Expressions, LeaveMembersAndOtherSubscriptsAlone) {
    const Buffer chains = queue.upload(std::vector<Chain>{{{1, 0, 3, 4}, 0}, {{5, 3, 7, 8}, 0}});
    EXPECT_THAT(elements_of(Lazy<int>{"matrix[c[i].matrix[1]] + c[i].matrix[two[i]] + ']' - 93"}
                                .with("matrix", four)
                                .with("c", chains)
                                .with("two", two)),
                ElementsAre(10, 47));
    EXPECT_THAT(elements_of(Lazy<int>{2, "({ int s = 0; for (int i = 0; i < 4; ++i) s += x[i]; s; })"}.with(
                    "x", four)),
                ElementsAre(100, 100));
}

TEST_F(Expressions, KnowWhichIASubscriptMeans) {
    const std::string loop =
        "#define TOTAL(n, term) ({ int s = 0; \\\n for (int i = 0; i < n; ++i) s += term; s; })";
    EXPECT_THAT(elements_of(Lazy<int>{2, "TOTAL(3, x[i])"}.with("x", four).with_source(loop)),
                ElementsAre(60, 60));
    EXPECT_THAT(elements_of(Lazy<int>{"({ int t = x[i]; t * t + i; })"}.with("x", two)), ElementsAre(1, 5));
    EXPECT_THAT(elements_of(Lazy<Vector<float, 2>>{"(float2)x[i]"}.with("x", two)),
                ElementsAre(Vector<float, 2>{1, 1}, Vector<float, 2>{2, 2}));
    EXPECT_THAT(
        [&] {
            elements_of(Lazy<int>{1, "vload2(0, &x[i]).y"}.with("x", four));
        },
        fails_with("address"));
}

TEST_F(Expressions, KeepTheirMacrosToThemselves) {
    const auto scaled = [&](const char* source) {
        return Lazy<int>{"min(K * x[i], 3)"}.with("x", two).with_source(source);
    };
    const Lazy<int> doubled = scaled("#define K 2\n#undef min\n#define min(a, b) (a)");
    EXPECT_EQ(dot(queue, doubled, scaled("#define K  2 // too")), 20);
    EXPECT_THAT([&] { return dot(queue, doubled, scaled("#define K 100")); },
                fails_with("the macro 'K' in different ways"));
}

struct Page {
    std::array<std::int32_t, 2000> words;
};
CLEAT_STRUCT(Page, words);

struct Scopes {
    int local;
};
CLEAT_STRUCT(Scopes, local);

TEST_F(Expressions, TakeAConstantOfAnySize) {
    Page page{};
    page.words.back() = 5;
    const Buffer<Page> pages{queue, 3};
    fill(queue, pages, page);
    EXPECT_EQ(
        sum(queue,
            Lazy<int>{"pages[i].words[1999] * page.words[1999]"}.with("pages", pages).with("page", page)),
        75);
    EXPECT_THAT(
        [&] {
            fill(queue, Buffer<Scopes>{queue, 1}, {});
        },
        fails_with("'local' of Scopes", "keyword"));
}

TEST_F(Expressions, GiveConstantsToOperations) {
    const Expression modular = Expression{"(a + b) % m"}.with("m", 7);
    EXPECT_EQ(reduce(queue, four, 0, modular), 2);
    inclusive_scan(queue, four.slice(1, 3), four.slice(1, 3),
                   Expression{"(a + b) % m"}.with("m", DeviceValue{queue, 41}));
    EXPECT_THAT(queue.download(four), ElementsAre(10, 20, 9, 8));
}

TEST_F(Expressions, AreSummedExactly) {
    const Buffer x = queue.upload(std::vector{0x1p60F, 3.0F, -0x1p60F, 0x1p-20F});
    const auto doubled = Lazy<float>{"2 * x[i]"}.with("x", x);
    EXPECT_EQ(sum(queue, doubled), 6 + 0x1p-19);
    EXPECT_EQ(dot(queue, doubled, Lazy<float>{"i % 2"}), 6 + 0x1p-19);
    EXPECT_EQ(sum(queue, Lazy<std::uint64_t>{100'000, "ULONG_MAX"}).to_string(), "1844674407370955161500000");
}

TEST_F(Expressions, SayWhatIsWrongWithThem) {
    const auto of = [&](const char* text) { return Lazy<int>{text}.with("four", four).with("two", two); };
    EXPECT_THAT([&] { return sum(queue, of("four[i] + two[i]")); },
                fails_with("'four' and 'two'", "4 and 2 elements", "slice()"));
    EXPECT_THAT([&] { return sum(queue, of("four[i % 2]")); },
                fails_with("'values' has no size", "give it a count"));
    EXPECT_THAT([&] { return of("i").size(); }, fails_with("'i' has no size"));
    EXPECT_THAT([&] { assign(queue, two, of("four[i]")); },
                fails_with("'input' has 4 elements, but 'output' has 2"));
    EXPECT_THAT([&] { assign(queue, two, of("2 * four")); }, fails_with("without a subscript", "four[i]"));
    EXPECT_THAT([&] { assign(queue, two, of("four[0.5f]")); },
                fails_with("'four[0.5f]'", "does not build", "long i, int four[]"));
    EXPECT_THAT([&] { assign(queue, two, of("1").with("two", 2)); }, fails_with("'two' has two meanings"));
    EXPECT_THAT([&] { assign(queue, two, of("1").with("i", 2)); }, fails_with("'i' has two meanings"));
    EXPECT_THAT([&] { assign(queue, two, of("1").with("a b", 2)); }, fails_with("'a b' cannot be a name"));
    EXPECT_THAT([&] { return reduce(queue, two, 0, Expression{"t[a + b]"}.with("t", four)); },
                fails_with("the operation 't[a + b]' reads the array 't'"));
}

TEST_F(Expressions, MayReadTheirOutputOnlyAtI) {
    const auto of = [&](const char* text) { return Lazy<int>{text}.with("x", four).with("unused", four); };
    assign(queue, four, of("x[i] + 1"));
    EXPECT_THAT(queue.download(four), ElementsAre(11, 21, 31, 41));
    const DeviceValue value{queue, 4};
    assign(queue, value.view(), Lazy<int>{"2 * value"}.with("value", value));
    EXPECT_EQ(value.get(queue), 8);
    EXPECT_THAT([&] { assign(queue, four, of("x[3 - i]")); }, fails_with("'output' and 'x' overlap"));
    EXPECT_THAT([&] { assign(queue, four, Lazy<int>{"y[3 - i]"}.with("y", of("x[i]"))); },
                fails_with("overlap"));
    EXPECT_THAT(
        [&] {
            assign(queue, four, of("x[i] - first").with("first", DeviceValue{four, 0}));
        },
        fails_with("'output' and 'first' overlap"));
}

} // namespace
} // namespace cleat::test
