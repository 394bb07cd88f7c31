#pragma once

#include "io/dtype.hpp"
#include "io/file.hpp"

#include <vector>

namespace cleat::io {

using Shape = std::vector<std::uint64_t>;

/// "(3, 4)", "(5,)", "()", as Python writes it.
std::string format_shape(const Shape& shape);

/// The elements of an array of this shape; at most UINT64_MAX, which nothing has room for.
std::uint64_t elements_in(const Shape& shape);

struct ArrayLayout {
    Dtype dtype;
    std::optional<Shape> shape; ///< none for raw data, which runs to the end of its file
    bool fortran_order = false;
};

/// The elements of a .npy or raw input, as they are stored, except that a bool is always 0 or 1.
class BinaryArray {
public:
    /// The elements start at the file's position. Throws where the file's size does not fit the layout.
    BinaryArray(std::unique_ptr<File> file, ArrayLayout layout);

    /// For messages: "'data.npy'" with its quotes, or "standard input".
    const std::string& name() const { return file_->name(); }
    Dtype dtype() const { return layout_.dtype; }

    /// Both are unknown only for raw data on a pipe.
    const std::optional<Shape>& shape() const { return layout_.shape; }
    std::optional<std::uint64_t> count() const { return count_; }

    /// Whether read() gives the elements in an order other than C's, with the first index changing fastest.
    bool fortran_order() const { return layout_.fortran_order && !reordered_; }

    bool seekable() const { return file_->size().has_value(); }

    /// Fills `into` with the elements from number `first` on, and returns their count, which falls short
    /// only at the end of the array. If seekable(), several threads may read at once, anywhere; if not,
    /// each read must start where the last one ended. Throws where the data is cut short or runs on.
    std::size_t read(std::uint64_t first, std::span<std::byte> into);

    /// The bytes that read() would give, in place. Null for a pipe, for an empty or reordered array, for
    /// bools, for elements that are not aligned to their size, and where the system cannot map the file.
    std::unique_ptr<Mapping> map() const;

    /// Makes read() give the elements in C order. Call it before the first read. A pipe in Fortran order is
    /// first copied to a temporary file.
    void use_c_order();

private:
    void check_size(std::uint64_t bytes) const;
    std::size_t read_stream(std::uint64_t first, std::span<std::byte> into);
    void gather(std::uint64_t first, std::span<std::byte> into) const;

    std::shared_ptr<File> file_;
    ArrayLayout layout_;
    std::uint64_t offset_;
    std::optional<std::uint64_t> count_;
    std::unique_ptr<Mapping> reordered_;
};

} // namespace cleat::io
