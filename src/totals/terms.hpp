#pragma once

#include "io/input.hpp"

#include <cleat/stream.hpp>

#include <atomic>

namespace cleat::totals {

std::string name_of(const io::Input& input);

/// An array as a source. The source refers to the array.
detail::Source source_of(io::BinaryArray& array);

/// The terms of a sum or a dot product in which at least one input is text or long doubles.
///
/// Such a cell may be empty, which drops its term, or may need several doubles to be exact, and then gives a
/// term for each: for a product, one for each pair of parts.
class Terms {
public:
    explicit Terms(std::span<io::Input> inputs);

    /// One for each input, to be read in step. They refer to this object.
    std::vector<detail::Source> sources();

    /// The numbers, or pairs of numbers, so far.
    std::uint64_t count() const { return count_; }

    /// The bytes of one input so far, and in all (0 if unknown). Any thread may ask.
    std::pair<std::uint64_t, std::uint64_t> progress() const { return {bytes_read_, bytes_total_}; }

private:
    struct Side {
        io::Input* input;
        detail::Source stored; ///< the type of its terms, and how to read an array
        io::NumberBatch batch;
        std::vector<std::byte> elements; ///< an array's part of the batch
        std::span<const std::byte> cells;
        std::size_t next_remainder = 0;
        std::size_t next_empty = 0;
        std::vector<std::span<const std::byte>> parts; ///< of the current cell
        std::vector<std::byte> ready;

        void load_parts(std::size_t cell);
    };

    std::size_t take(Side& side, std::span<std::byte> bytes);
    bool read_batch();
    std::size_t read_cells(Side& side);
    void expand(std::size_t cells);

    std::vector<Side> sides_;
    std::uint64_t cells_ = 0;
    std::uint64_t count_ = 0;
    std::atomic<std::uint64_t> bytes_read_ = 0;
    std::atomic<std::uint64_t> bytes_total_ = 0;
};

} // namespace cleat::totals
