#include "base/hash.hpp"
#include "base/source_lines.hpp"
#include "base/status.hpp"
#include "base/units.hpp"

#include <gtest/gtest.h>

namespace cleat::base {

TEST(Units, ShowSmallSizesExactlyAndLargeOnesInBinaryUnits) {
    EXPECT_EQ(format_bytes(1), "1 byte");
    EXPECT_EQ(format_bytes(4000), "4,000 bytes");
    EXPECT_EQ(format_bytes(8'192'000'000), "7.63 GiB");
    EXPECT_EQ(format_bytes(UINT64_MAX), "16.00 EiB");
}

TEST(Status, HasItsNameAndNumber) {
    EXPECT_EQ(describe_status(-6), "CL_OUT_OF_HOST_MEMORY (-6)");
    EXPECT_EQ(describe_status(-1001), "CL_PLATFORM_NOT_FOUND_KHR (-1001)");
}

TEST(BuildLogs, GetTheFilesAndLinesOfLineDirectives) {
    const std::string_view source = "one\n#line 10 \"my file.cl\"\nten\neleven\n#line 5\nfive\n";
    EXPECT_EQ(apply_line_directives("<kernel>:1:2: a\n<kernel>:4:1: b\n<kernel>:6:9: c <kernel>: d", source),
              "<kernel>:1:2: a\nmy file.cl:11:1: b\nmy file.cl:5:9: c <kernel>: d");
}

TEST(BuildLogs, NameAFileWithQuotesAndBackslashes) {
    EXPECT_EQ(apply_line_directives("<kernel>:2: <kernel>:0", line_directive(R"(a"b\c?.cl)")),
              R"(a"b\c?.cl:1: <kernel>:0)");
}

TEST(Fingerprint, DependsOnWhereThePartsEnd) {
    EXPECT_EQ(fingerprint({"ab", "c"}), fingerprint({"ab", "c"}));
    EXPECT_NE(fingerprint({"ab", "c"}), fingerprint({"a", "bc"}));
}

} // namespace cleat::base
