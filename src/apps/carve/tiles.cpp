#include "apps/carve/tiles.hpp"

#include "io/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace cleat::carve {
namespace {

/// Keeps the index of any bit in a tile within 31 bits.
constexpr std::uint64_t largest_tile_bytes = 1 << 28;
constexpr std::uint64_t largest_batch_bytes = 1 << 24;
constexpr std::uint64_t least_usable_memory = 1 << 16;
constexpr std::uint64_t launch_tests_per_unit = 1 << 22;
constexpr std::uint64_t pieces_per_device = 4;

/// Adds up the cells done by several threads.
class CellProgress {
public:
    CellProgress(const Progress& progress, std::uint64_t total) : progress_{progress}, total_{total} {}

    TileProgress for_tile(const Tile& tile) {
        return [this, cells = tile.cells(), told = std::uint64_t{0}](double share) mutable {
            const auto done = static_cast<std::uint64_t>(share * static_cast<double>(cells));
            const std::scoped_lock lock{mutex_};
            done_ += done - std::exchange(told, done);
            if (progress_ && !progress_(std::min(done_, total_), total_)) {
                throw Cancelled{};
            }
        };
    }

private:
    const Progress& progress_;
    std::uint64_t total_;
    std::uint64_t done_ = 0;
    std::mutex mutex_;
};

void cover_band(const Tile& band, std::uint64_t most_cells, const TileWork& work, CellProgress& progress) {
    const auto columns = static_cast<std::uint32_t>(std::min<std::uint64_t>(band.columns, most_cells));
    const auto rows = static_cast<std::uint32_t>(std::min<std::uint64_t>(band.rows, most_cells / columns));
    for (std::uint32_t row = 0; row < band.rows; row += rows) {
        for (std::uint32_t column = 0; column < band.columns; column += columns) {
            const Tile tile{band.first_row + row, std::min(rows, band.rows - row), column,
                            std::min(columns, band.columns - column)};
            const TileProgress tell = progress.for_tile(tile);
            work(tile, tell);
            tell(1);
        }
    }
}

bool grid_fits(double most, std::span<const double> counts, double coarsening) {
    double total = 1;
    for (const double count : counts) {
        const double coarser = std::ceil(count / coarsening);
        total *= coarser > most_per_axis ? HUGE_VAL : coarser;
    }
    return total <= most;
}

} // namespace

Allowance::Allowance(const Queue& queue) {
    const DeviceInfo& device = queue.device().info();
    const std::uint64_t free = queue.context().memory_limit() - queue.context().memory_in_use();
    if (free < least_usable_memory) {
        throw Error{fmt::format("cannot carve in {} of memory on '{}'", io::format_bytes(free), device.name),
                    "allow at least 64K with --memory-limit"};
    }
    tile_bytes = std::min({largest_tile_bytes, device.max_buffer, free / 2});
    batch_bytes = std::min({largest_batch_bytes, device.max_buffer, free / 8});
    launch_tests = device.compute_units * launch_tests_per_unit;
}

std::uint64_t group_size_for(const Kernel& kernel, std::uint64_t wanted) {
    std::uint64_t size = std::min<std::uint64_t>(wanted, kernel.max_group_size());
    while (wanted % size != 0) {
        --size;
    }
    return size;
}

void for_each_tile(const Team& team, const Tile& whole, std::uint64_t bits_per_cell,
                   const std::function<TileWork(const Queue&)>& prepare, const Progress& progress) {
    CellProgress cells_done{progress, whole.cells()};
    const auto prepare_bands = [&](const Queue& queue) -> Team::Work {
        const std::uint64_t most_cells = Allowance{queue}.tile_bytes * 8 / bits_per_cell;
        if (most_cells == 0) {
            throw Error{ErrorKind::memory,
                        fmt::format("one column of the grid takes {}, over half the memory allowed on '{}'",
                                    io::format_bytes(bits_per_cell / 8), queue.device().info().name),
                        "raise --memory-limit"};
        }
        return [&, most_cells, work = prepare(queue)](std::uint64_t first, std::uint64_t count) {
            const Tile band{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count), 0,
                            whole.columns};
            cover_band(band, most_cells, work, cells_done);
        };
    };
    // Each tile looks at every move, so one device takes all rows at once.
    const std::size_t devices = team.devices().size();
    const std::uint64_t pieces = devices == 1 ? 1 : devices * pieces_per_device;
    team.split(whole.rows, prepare_bands, {.grain = (whole.rows + pieces - 1) / pieces});
}

void require_grid_within(double most, std::span<const double> counts, double spacing, std::string_view noun) {
    if (grid_fits(most, counts, 1)) {
        return;
    }
    // Counts up through the numbers of two significant digits.
    double fitting = spacing;
    while (std::isfinite(fitting) && !grid_fits(most, counts, fitting / spacing)) {
        const double step = std::pow(10, std::floor(std::log10(fitting) + 1e-9) - 1);
        fitting = (std::floor(fitting / step + 1e-6) + 1) * step;
    }
    throw Error{fmt::format("a grid of {:.0f} {}s is too large: the limit is {} in all and {} along an axis",
                            fmt::join(counts, " x "), noun, io::with_commas(static_cast<std::uint64_t>(most)),
                            io::with_commas(static_cast<std::uint64_t>(most_per_axis))),
                fmt::format("the same space fits at --spacing {:.6g}", fitting)};
}

} // namespace cleat::carve
