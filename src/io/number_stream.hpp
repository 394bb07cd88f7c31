#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cleat::io {

/// Consecutive cells. The exact value of cell i is values[i] plus every remainder whose `cell` is i.
struct NumberBatch {
    struct Remainder {
        std::size_t cell;
        double value;
    };

    std::vector<double> values;        ///< the nearest double to each cell; -0.0 for an empty one
    std::vector<Remainder> remainders; ///< in order of cell; only for long integers and long doubles
    std::vector<std::size_t> empty;    ///< the cells that hold no number, in order

    void clear() {
        values.clear();
        remainders.clear();
        empty.clear();
    }
};

struct ReadProgress {
    std::uint64_t bytes_read = 0;
    std::optional<std::uint64_t> bytes_total; ///< unknown for a pipe
};

/// What a stream has given so far.
struct StreamSummary {
    std::uint64_t numbers = 0;
    std::uint64_t empty_cells = 0;
    bool all_integers = true;          ///< every number was written as an integer
    std::vector<std::string> warnings; ///< for the user, with no "warning: "; one counts the empty cells
};

/// Numbers that the host has to convert: a column of a text table, or an array of long doubles in C order.
class NumberStream {
public:
    virtual ~NumberStream() = default;

    /// For messages: "column 'mass' of 'data.csv'", "standard input".
    virtual std::string name() const = 0;

    /// Replaces `batch` with the next `cells` cells, or fewer at the end. False when none was left.
    virtual bool read(NumberBatch& batch, std::size_t cells) = 0;

    virtual ReadProgress progress() const = 0;
    virtual StreamSummary summary() const = 0;

    /// The shape of an array that states one.
    virtual std::optional<std::vector<std::uint64_t>> shape() const { return std::nullopt; }
};

} // namespace cleat::io
