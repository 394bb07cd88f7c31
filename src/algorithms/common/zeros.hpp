// The host's side of zeros.cl.
#pragma once

#include "algorithms/common/arrays.hpp"

namespace cleat::detail {

/// As in zeros.cl.
inline constexpr std::uint64_t counter_words = 32;

/// Words that are zero when a kernel starts, with no command to clear them first: each such kernel also
/// clears the words for the next.
class Zeros {
public:
    /// At least `words` of 32 bits.
    Zeros(const Queue& queue, std::string_view algorithm, std::uint64_t words);

    const ScratchArray& words() const { return arrays_.at(turn_); }
    const ScratchArray& next_words() const { return arrays_.at(1 - turn_); }

    /// To be called once a kernel that clears next_words() is in the queue.
    void note_launch();

    /// Makes the words that the last launch cleared those for the next.
    void take_next();

private:
    std::array<ScratchArray, 2> arrays_;
    std::size_t turn_ = 0;
};

} // namespace cleat::detail
