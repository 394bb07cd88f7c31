#include "base/hash.hpp"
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

TEST(Fingerprint, DependsOnWhereThePartsEnd) {
    EXPECT_EQ(fingerprint({"ab", "c"}), fingerprint({"ab", "c"}));
    EXPECT_NE(fingerprint({"ab", "c"}), fingerprint({"a", "bc"}));
}

} // namespace cleat::base
