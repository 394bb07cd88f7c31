#include "apps/carve/milling/mill.hpp"

#include "apps/carve/milling/bins.hpp"
#include "mill.cl.hpp"

#include <fmt/format.h>

#include <mutex>
#include <set>

namespace cleat::carve {
namespace {

/// Neighbouring work-items take a square of cells with this side, so that most meet the same strokes.
constexpr std::uint64_t square_side = 8;
constexpr std::uint64_t square_cells = square_side * square_side;

/// Keeps the deepest collision of each line and kind, from any thread.
class CollisionLog {
public:
    void add(std::uint32_t line, CollisionKind kind, double depth) {
        if (depth > collision_tolerance) {
            const std::scoped_lock lock{mutex_};
            double& deepest = depths_[{line, kind}];
            deepest = std::max(deepest, depth);
        }
    }

    std::vector<Collision> list() const {
        std::vector<Collision> collisions;
        collisions.reserve(depths_.size());
        for (const auto& [key, depth] : depths_) {
            collisions.push_back({key.first, key.second, depth});
        }
        return collisions;
    }

private:
    std::map<std::pair<std::uint32_t, CollisionKind>, double> depths_;
    std::mutex mutex_;
};

/// One device's part in a job.
class TileMiller {
public:
    TileMiller(const Queue& queue, std::span<const Cut> cuts, HeightMap& part, CollisionLog& collisions)
        : queue_{queue}, program_{queue, kernels::mill,
                                  fmt::format("-D SQUARE_SIDE={} -D TOLERANCE={}f", square_side,
                                              collision_tolerance)},
          cuts_{cuts}, part_{part}, collisions_{collisions} {}

    void operator()(const Tile& tile, const TileProgress& progress) const {
        const Allowance allowance{queue_};
        const Buffer<float> depths{queue_, tile.cells()};
        const Kernel clear = program_.kernel("clear_depths");
        queue_.run(clear, Grid{tile.cells()}.in_groups_of(group_size_for(clear, square_cells)).rounded_up(),
                   depths, tile.cells());
        const Kernel kernel = program_.kernel("mill_bins");
        bin_cuts(cuts_, part_.grid, tile, allowance, [&](const BinnedCuts& batch, double share) {
            run_batch(kernel, tile, depths, batch);
            progress(share);
        });
        const std::size_t first = std::size_t{tile.first_row} * part_.grid.columns + tile.first_column;
        queue_.read(depths, std::span{part_.depths}.subspan(first, tile.cells()));
    }

private:
    void run_batch(const Kernel& kernel, const Tile& tile, const View<float>& depths,
                   const BinnedCuts& batch) const {
        const StockGrid& grid = part_.grid;
        const std::array<std::uint32_t, 4> window{tile.first_column, tile.first_row, tile.columns, tile.rows};
        const std::array cell{static_cast<float>(grid.cell_width()), static_cast<float>(grid.cell_length())};
        const Buffer<float> overruns = queue_.upload(std::vector<float>(2 * batch.strokes.size()));
        const std::uint64_t items = batch.bins.size() * batch.side * batch.side;
        queue_.run(kernel, Grid{items}.in_groups_of(group_size_for(kernel, square_cells)), depths,
                   overruns.as<std::int32_t>(), queue_.upload(batch.strokes), queue_.upload(batch.bins),
                   queue_.upload(batch.lists), batch.side, window, cell,
                   static_cast<float>(grid.box.size(2)));
        const std::vector<float> found = queue_.download(overruns);
        for (std::size_t index = 0; index < batch.lines.size(); ++index) {
            collisions_.add(batch.lines[index], CollisionKind::rapid, found[2 * index]);
            collisions_.add(batch.lines[index], CollisionKind::flute, found[2 * index + 1]);
        }
    }

    Queue queue_;
    Program program_;
    std::span<const Cut> cuts_;
    HeightMap& part_;
    CollisionLog& collisions_;
};

std::vector<std::string> warnings_about(const Toolpath& toolpath, const ToolTable& tools,
                                        std::span<const Cut> cuts) {
    if (cuts.empty()) {
        return {fmt::format("no move of {} reaches the stock", toolpath.source)};
    }
    std::set<std::uint32_t> unlisted;
    for (const Move& move : toolpath.moves) {
        if (move.motion == Motion::feed && !tools.by_number.contains(move.tool)) {
            unlisted.insert(move.tool);
        }
    }
    if (unlisted.size() > 1 && tools.others) {
        return {
            fmt::format("T{} are all taken to be the same tool; give each its own, as in --tool T{}=flat:6",
                        fmt::join(unlisted, ", T"), *unlisted.rbegin())};
    }
    return {};
}

} // namespace

Milled mill(const Team& team, const Toolpath& toolpath, const ToolTable& tools, const StockGrid& grid,
            const Progress& progress) {
    const std::vector<Cut> cuts = cuts_in_stock(toolpath, tools, grid.box);
    CollisionLog collisions;
    for (const Cut& cut : cuts) {
        const double deepest = std::max(cut.path.from[2], cut.path.to[2]);
        collisions.add(cut.line, CollisionKind::below_stock, deepest - grid.box.size(2));
    }
    HeightMap part{grid, std::vector<float>(std::size_t{grid.rows} * grid.columns)};
    const auto prepare = [&](const Queue& queue) -> TileWork {
        return TileMiller{queue, cuts, part, collisions};
    };
    for_each_tile(team, {.rows = grid.rows, .columns = grid.columns}, 8 * sizeof(float), prepare, progress);
    return {std::move(part), collisions.list(), warnings_about(toolpath, tools, cuts)};
}

} // namespace cleat::carve
