// Whatever the bytes, a reader gives values or a cleat::Error.
#include "inputs.hpp"
#include "io/array.hpp"

#include <random>

namespace cleat::io {
namespace {

using namespace std::string_view_literals;

class Mutator {
public:
    explicit Mutator(std::uint32_t seed) : random_{seed} {}

    std::size_t below(std::size_t limit) { return random_() % limit; }

    std::string mutate(std::string bytes) {
        constexpr std::array pieces{
            R"(")"sv, ","sv,    ";"sv,   "\t"sv,   " "sv,     "\n"sv, "\r"sv, "#"sv,
            "."sv,    "-"sv,    "0"sv,   "e999"sv, "Total"sv, "x"sv,  "("sv,  "99999999999999999999"sv,
            "\0"sv,   "\n\n"sv, "n/a"sv, "\xff"sv, "sep="sv};
        for (std::size_t edits = 1 + below(5); edits > 0; --edits) {
            const std::size_t at = below(bytes.size() + 1);
            switch (below(5)) {
            case 0:
                bytes.erase(at, below(4) == 0 ? std::string::npos : below(8));
                break;
            case 1:
                bytes.replace(at, 1, 1, static_cast<char>(random_()));
                break;
            case 2:
                bytes.insert(at, bytes.substr(below(bytes.size() + 1), below(20)));
                break;
            default:
                bytes.insert(at, pieces.at(below(pieces.size())));
            }
        }
        return bytes;
    }

    InputOptions options() {
        InputOptions chosen{.column = std::array{"", "", "1", "2", "v"}.at(below(5))};
        if (below(4) == 0) {
            chosen.header = below(2) == 0;
        }
        if (below(6) == 0) {
            chosen.delimiter = ",;\t \n"sv.at(below(5));
        }
        chosen.skip_lines = below(8) == 0 ? below(4) : 0;
        chosen.totals = static_cast<Totals>(below(3));
        return chosen;
    }

private:
    std::mt19937 random_;
};

TEST(Mutation, NoInputCrashesAReader) {
    const std::vector<std::string> seeds{
        "v\n1\n2.5\n-3e4\n",
        "1 2\n",
        "Report\n\nname,v,n\n\"a, \"\"b\"\"\",1.5,12345678901234567890123\nc,2,4\n",
        "\xef\xbb\xbfsep=;\r\nRows:;2\r\nname;v\r\n;[kg]\r\nx;1.234,5\r\ny;2\r\n",
        "# u v\n 1.0e+00  2.0e+00\n 3.0e+00  4.0e+00\n",
        ",0,1\n0,1.5,2\n",
        std::string{"\xff\xfev\0\t\0w\0\n\0"
                    "1\0\t\0"
                    "2\0\n\0"sv},
        npy_with_header("{'descr':'>i2','fortran_order':True,'shape':(2,3)}", std::string(12, '\1')),
        npy_bytes("<f16", "(2,)", bytes_of(std::vector{1.0L / 3, 2.0L})),
    };
    Mutator mutator{20240301};
    std::size_t accepted = 0;
    constexpr std::size_t rounds = 5'000;
    for (std::size_t round = 0; round < rounds; ++round) {
        const std::string bytes = mutator.mutate(seeds[round % seeds.size()]);
        const InputOptions options = mutator.options();
        try {
            const Array array = read_array(TestInput{bytes}.path(), options, ElementType::float64);
            ASSERT_LE(array.bytes.size() / sizeof(double), bytes.size()) << testing::PrintToString(bytes);
            ++accepted;
        } catch (const Error& error) {
            ASSERT_THAT(error.what(), testing::HasSubstr("/input'")) << testing::PrintToString(bytes);
        }
    }
    EXPECT_GT(accepted, rounds / 20);
    EXPECT_LT(accepted, rounds / 2);
}

/// The cells that `read` collects, or else its error.
std::string transcript(const std::function<void(std::string&)>& read) {
    std::string cells;
    const std::string error = error_of([&] { read(cells); });
    return error == "no error" ? cells : error;
}

TEST(Mutation, TheFastPathAgreesWithReadingRowByRow) {
    const std::array<std::pair<std::string, std::string>, 5> tables{{
        {"v\n", "-12\n3.5e2\n"},
        {"a,v,b\r\n", "south, 1.25 ,\r\n,7,8\r\n"},
        {"v;a\n", "1,5;t\n-0;\n"},
        {"a v b\n", " 1\t2.5  3\ng 4 5 \n"},
        {"a\tv\n", "x\t123456789012345\n"},
    }};
    Mutator mutator{20240302};
    for (std::size_t round = 0; round < 1'500; ++round) {
        const auto& [header, rows] = tables.at(round % tables.size());
        // The fast path leaves the end of a file alone.
        const std::string padding = "# " + std::string(1100, '-') + '\n';
        const TestInput input{std::string{header}
                                  .append(rows)
                                  .append(rows)
                                  .append(mutator.mutate(rows))
                                  .append(rows)
                                  .append(padding)};
        const InputOptions options{.column = "v", .totals = static_cast<Totals>(mutator.below(3))};
        const std::string fast = transcript([&](std::string& cells) {
            const std::unique_ptr<NumberStream> stream = input.stream(options);
            for (NumberBatch batch; stream->read(batch, 3);) {
                cells += bytes_of(batch.values);
            }
        });
        const std::string careful = transcript([&](std::string& cells) {
            auto table = std::get<TableReader>(open_array_or_table(input.path(), options));
            const std::size_t column = table.find_column("v");
            while (const Row* const row = table.next()) {
                cells += bytes_of<double>({row->cells[column].empty() ? -0.0 : table.number(column).value});
            }
        });
        ASSERT_EQ(fast, careful) << "round " << round;
    }
}

} // namespace
} // namespace cleat::io
