// A short run of each reader on damaged seeds. --gtest_shuffle --gtest_repeat=N tries other damage.
#include "readers.hpp"

#include <gtest/gtest.h>

#include <array>

namespace cleat::fuzz {
namespace {

using namespace std::string_view_literals;

constexpr std::array troublesome_pieces{
    R"(")"sv, ","sv,     ";"sv,  "\t"sv,   " "sv,    "\n"sv,    "\r"sv,        "\n\n"sv,
    "#"sv,    "."sv,     "-"sv,  "0"sv,    "("sv,    ")"sv,     "["sv,         "]"sv,
    "="sv,    "/"sv,     "\0"sv, "\xff"sv, "e999"sv, "99999"sv, "0.0000001"sv, "99999999999999999999"sv,
    "n/a"sv,  "Total"sv, "nan"sv};

std::string damaged(const std::vector<std::string>& seeds, std::mt19937& random) {
    std::string bytes = seeds[random() % seeds.size()];
    for (auto edits = random() % 2 == 0 ? 1 : 2 + random() % 2; edits > 0; --edits) {
        const std::size_t at = random() % (bytes.size() + 1);
        const std::string& donor = seeds[random() % seeds.size()];
        switch (random() % 7) {
        case 0:
            bytes.erase(at, random() % 8 == 0 ? std::string::npos : random() % 8);
            break;
        case 1:
            bytes.insert(at, donor, random() % donor.size(), random() % 20);
            break;
        case 2:
            bytes.insert(at, troublesome_pieces.at(random() % troublesome_pieces.size()));
            break;
        case 3:
        case 4: // changes a value, and keeps the form
            if (const std::size_t digit = bytes.find_first_of("0123456789", at); digit != std::string::npos) {
                bytes[digit] = static_cast<char>('0' + random() % 10);
            }
            break;
        default:
            bytes.replace(at, 1, 1, static_cast<char>(random() % 2 == 0 ? random() : '0' + random() % 10));
        }
    }
    return std::ranges::count(seeds, bytes) == 0 ? bytes : damaged(seeds, random);
}

TEST(Fuzz, DamagedInputIsAcceptedOrRefused) {
    constexpr int rounds = 4000;
    const int seed = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
    for (const Reader& reader : all_readers()) {
        SCOPED_TRACE(reader.name);
        for (const std::string& bytes : reader.seeds) {
            EXPECT_TRUE(reader.read(bytes)) << testing::PrintToString(bytes);
        }
        std::mt19937 random{static_cast<unsigned>(seed)};
        int accepted = 0;
        for (int round = 0; round < rounds; ++round) {
            const std::string bytes = damaged(reader.seeds, random);
            ASSERT_NO_THROW(accepted += reader.read(bytes) ? 1 : 0) << testing::PrintToString(bytes);
        }
        RecordProperty(reader.name, accepted);
        // Otherwise the damage hardly reaches either the reader's depths or its refusals.
        EXPECT_GE(accepted, rounds / 20);
        EXPECT_GE(rounds - accepted, rounds / 20);
    }
}

/// Each file is named after its reader, and then after the fault.
TEST(Fuzz, EarlierCrashesStayMended) {
    const std::vector<Reader> readers = all_readers();
    for (const std::filesystem::path& path : std::filesystem::directory_iterator{CLEAT_CRASHES}) {
        const auto reader = std::ranges::find(readers, path.stem().string(), &Reader::name);
        ASSERT_NE(reader, readers.end()) << path;
        EXPECT_NO_THROW(reader->read(scratch().read(path))) << path;
    }
}

} // namespace
} // namespace cleat::fuzz
