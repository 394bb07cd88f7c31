#include "algorithms/common/zeros.hpp"

#include "core/access.hpp"

#include <algorithm>
#include <bit>

namespace cleat::detail {
namespace {

constexpr std::string_view all_zeros = "zeros";

/// With few sizes, a call is likely to find what an earlier one has cleared.
std::uint64_t usual_word_count(std::uint64_t words) {
    return std::bit_ceil(std::max<std::uint64_t>(words, 512));
}

} // namespace

Zeros::Zeros(const Queue& queue, std::string_view algorithm, std::uint64_t words)
    : words_{queue, algorithm, ElementType::uint32, usual_word_count(words), all_zeros},
      next_words_{queue, algorithm, ElementType::uint32, usual_word_count(words)} {
    if (!words_.is_filled()) {
        Access::write(queue, words_.region(), std::vector<std::byte>(words_.region().size()));
    }
}

void Zeros::note_launch() {
    next_words_.leave_with(std::string{all_zeros});
}

} // namespace cleat::detail
