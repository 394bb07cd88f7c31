#pragma once

#include "apps/som/files/columns.hpp"
#include "apps/som/lattice.hpp"
#include "apps/som/rows.hpp"

namespace cleat::som {

/// The rows of a file. A .npy file is read as they are needed, and anything else is held in memory.
struct DataFile {
    Rows rows; ///< owns what it reads from
    std::vector<Column> columns;
    std::vector<std::string> labels; ///< one for each row, or none
    std::vector<std::string> keys;   ///< the same, from the key column of a .lrn file
    std::vector<std::string> warnings;
};

/// `trained_on` is as for plan_columns().
DataFile open_data(const std::string& path, const io::InputOptions& options, const ColumnChoice& choice,
                   std::span<const Column> trained_on = {});

/// From an array of rows x columns x features, or from any data file with one row for each unit.
std::vector<float> read_codebook(const std::string& path, const Lattice& lattice);

} // namespace cleat::som
