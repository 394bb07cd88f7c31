#include "core/streaming_copy.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace cleat::test {

TEST(StreamingCopy, WritesExactlyItsRangeAtAnyAlignment) {
    std::vector<unsigned char> values(100);
    std::iota(values.begin(), values.end(), 1);
    for (std::size_t offset = 0; offset <= 17; ++offset) {
        for (std::size_t size = 0; size <= 70; ++size) {
            const std::span source = std::as_bytes(std::span{values}).subspan(3, size);
            std::vector<std::byte> expected(100);
            std::vector<std::byte> copied(100);
            std::ranges::copy(source, &expected[offset]);
            detail::copy_past_caches(source, &copied[offset]);
            ASSERT_EQ(copied, expected) << size << " bytes at " << offset;
        }
    }
}

} // namespace cleat::test
