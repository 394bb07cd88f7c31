#include "apps/carve/milling/mesh.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cleat::carve {
namespace {

/// A skin that is thinner than this, in millimetres, is a hole.
constexpr float thinnest_skin = 1e-4F;

/// The centres of the cells along an axis, with the stock's two sides around them.
std::vector<float> node_places(const Box& box, std::size_t axis, std::uint32_t cells) {
    std::vector<float> places;
    for (std::uint32_t node = 0; node < cells + 2; ++node) {
        const double share = std::clamp(node - 0.5, 0.0, 1.0 * cells) / cells;
        const auto place = static_cast<float>(std::lerp(box.low[axis], box.high[axis], share));
        const float previous = places.empty() ? -HUGE_VALF : places.back();
        if (std::nextafter(previous, HUGE_VALF) >= place) {
            throw Error{fmt::format("a mesh's 32-bit numbers cannot tell cells of {:g} mm apart at {}{:g}",
                                    box.size(axis) / cells, "XY"[axis], place),
                        "use a larger --spacing"};
        }
        places.push_back(place);
    }
    return places;
}

/// Meshes the strips between rows of nodes. A quad is whole if none of its four nodes is cut through.
class Mesher {
public:
    Mesher(const HeightMap& part, const std::function<void(const Triangle&)>& take)
        : part_{part}, take_{take}, xs_{node_places(part.grid.box, 0, part.grid.columns)},
          ys_{node_places(part.grid.box, 1, part.grid.rows)}, bottom_{
                                                                  static_cast<float>(part.grid.box.low[2])} {}

    void run() {
        upper_ = row_at(0);
        for (std::size_t row = 1; row < ys_.size(); ++row) {
            lower_ = std::exchange(upper_, row_at(row));
            mesh_strip();
        }
    }

private:
    enum Face : std::uint8_t { top_face = 1, bottom_face = 2 };

    struct Node {
        Vertex top;
        bool is_solid;
        std::uint8_t faces; ///< those that need it: inside a level area, a face does without
    };

    /// A corner of the solid part of a quad.
    struct Corner {
        Vertex top;
        bool starts_hole;
    };

    float height(std::size_t column, std::size_t row) const {
        const float depth = part_.depth(std::clamp<std::size_t>(column, 1, part_.grid.columns) - 1,
                                        std::clamp<std::size_t>(row, 1, part_.grid.rows) - 1);
        return static_cast<float>(part_.grid.box.high[2] - depth);
    }

    bool is_solid(float z) const { return z - bottom_ > thinnest_skin; }

    std::uint8_t faces_at(std::size_t column, std::size_t row) const {
        if (column == 0 || row == 0 || column + 1 == xs_.size() || row + 1 == ys_.size()) {
            return top_face | bottom_face;
        }
        float lowest = HUGE_VALF;
        float highest = -HUGE_VALF;
        for (std::size_t near = 0; near < 9; ++near) {
            const float z = height(column + near % 3 - 1, row + near / 3 - 1);
            lowest = std::min(lowest, z);
            highest = std::max(highest, z);
        }
        return (lowest == highest ? 0 : top_face) | (is_solid(lowest) ? 0 : bottom_face);
    }

    std::vector<Node> row_at(std::size_t row) const {
        std::vector<Node> nodes(xs_.size());
        for (std::size_t column = 0; column < xs_.size(); ++column) {
            const float z = height(column, row);
            nodes[column] = {{xs_[column], ys_[row], z}, is_solid(z), faces_at(column, row)};
        }
        return nodes;
    }

    void mesh_strip() {
        std::size_t run_start = 0;
        for (std::size_t column = 0; column + 1 < xs_.size(); ++column) {
            const std::array quad{lower_[column], lower_[column + 1], upper_[column + 1], upper_[column]};
            const auto solid = std::ranges::count_if(quad, &Node::is_solid);
            if (solid != 4) {
                add_whole_quads(run_start, column);
                run_start = column + 1;
            }
            if (solid != 0) {
                add_outline(quad, solid != 4);
            }
        }
        add_whole_quads(run_start, xs_.size() - 1);
    }

    /// Zips the needed nodes of the two rows together, from left to right.
    void add_whole_quads(std::size_t first, std::size_t last) const {
        for (const Face face : {top_face, bottom_face}) {
            std::size_t below = first;
            std::size_t above = first;
            for (std::size_t next = first + 1; next <= last; ++next) {
                if ((lower_[next].faces & face) != 0) {
                    add_face(face, lower_[below].top, lower_[next].top, upper_[above].top);
                    below = next;
                }
                if ((upper_[next].faces & face) != 0) {
                    add_face(face, lower_[below].top, upper_[next].top, upper_[above].top);
                    above = next;
                }
            }
        }
    }

    /// Adds the walls around a quad's solid part, which ends halfway to a node that is cut through.
    void add_outline(const std::array<Node, 4>& quad, bool with_faces) const {
        std::array<Corner, 6> corners{};
        std::size_t count = 0;
        for (std::size_t side = 0; side < quad.size(); ++side) {
            const Node& from = quad[side];
            const Node& to = quad[(side + 1) % quad.size()];
            if (from.is_solid) {
                corners[count++] = {from.top, false};
            }
            if (from.is_solid != to.is_solid) {
                corners[count++] = {{(from.top[0] + to.top[0]) / 2, (from.top[1] + to.top[1]) / 2,
                                     from.is_solid ? from.top[2] : to.top[2]},
                                    from.is_solid};
            }
        }
        for (std::size_t index = 0; index < count; ++index) {
            const Vertex& from = corners[index].top;
            const Vertex& to = corners[index + 1 == count ? 0 : index + 1].top;
            if (corners[index].starts_hole || is_on_side(from, to)) {
                take_({at_bottom(from), at_bottom(to), to});
                take_({at_bottom(from), to, from});
            }
            if (with_faces && index != 0 && index + 1 != count) {
                add_face(top_face, corners[0].top, from, to);
                add_face(bottom_face, corners[0].top, from, to);
            }
        }
    }

    bool is_on_side(const Vertex& a, const Vertex& b) const {
        return (a[0] == b[0] && (a[0] == xs_.front() || a[0] == xs_.back())) ||
               (a[1] == b[1] && (a[1] == ys_.front() || a[1] == ys_.back()));
    }

    Vertex at_bottom(const Vertex& top) const { return {top[0], top[1], bottom_}; }

    void add_face(Face face, const Vertex& a, const Vertex& b, const Vertex& c) const {
        take_(face == top_face ? Triangle{a, b, c} : Triangle{at_bottom(a), at_bottom(c), at_bottom(b)});
    }

    const HeightMap& part_;
    const std::function<void(const Triangle&)>& take_;
    std::vector<float> xs_;
    std::vector<float> ys_;
    float bottom_;
    std::vector<Node> lower_;
    std::vector<Node> upper_;
};

} // namespace

void for_each_triangle(const HeightMap& part, const std::function<void(const Triangle&)>& take) {
    Mesher{part, take}.run();
}

} // namespace cleat::carve
