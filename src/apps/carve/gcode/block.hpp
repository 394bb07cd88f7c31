// One line of G-code, as words.
#pragma once

#include "apps/carve/gcode/codes.hpp"
#include "apps/carve/gcode/expression.hpp"

namespace cleat::carve {

/// Words are taken as they are used, so one that nothing understood is left over.
struct Block {
    std::array<std::optional<double>, 26> words; ///< by letter, other than G and M
    std::array<std::optional<int>, code_group_count> codes;
    std::vector<double> m_codes;
    bool is_percent = false;

    std::optional<int> code(CodeGroup group) const { return codes[static_cast<std::size_t>(group)]; }
    bool has_any(std::string_view letters) const;
    std::optional<double> take(char letter);

    /// Throws Error unless the word is a whole number from `least` on.
    std::optional<std::uint32_t> take_count(char letter, std::uint32_t least);

    /// Throws Error if a word is left.
    void require_all_taken() const;
};

/// Splits lines into words, and keeps the parameters that they set. Faults throw Error.
class BlockReader {
public:
    BlockReader(Machine& machine, bool block_delete) : machine_{machine}, block_delete_{block_delete} {}

    /// The block lasts until the next call.
    Block& read(std::string_view line);

private:
    void strip(std::string_view line);
    void read_word(ValueReader& reader);
    void add_code(int code);

    Machine& machine_;
    bool block_delete_;
    Parameters parameters_;
    std::string stripped_;
    Block block_;
};

} // namespace cleat::carve
