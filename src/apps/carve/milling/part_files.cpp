#include "apps/carve/milling/part_files.hpp"

#include "apps/carve/milling/mesh.hpp"
#include "apps/carve/milling/shading.hpp"
#include "io/npy.hpp"
#include "io/output_file.hpp"
#include "io/words.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <bit>

namespace cleat::carve {
namespace {

static_assert(std::endian::native == std::endian::little, "STL files are little-endian");

constexpr std::size_t stl_title_size = 80;
constexpr std::size_t write_size = 1 << 20;

template <typename Value>
void append_bytes(std::string& bytes, const Value& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void write_when_full(io::OutputFile& file, std::string& bytes) {
    if (bytes.size() >= write_size) {
        file.write(bytes);
        bytes.clear();
    }
}

Vertex normal_of(const Triangle& triangle) {
    const auto edge = [&](std::size_t corner, std::size_t axis) {
        return double{triangle[corner][axis % 3]} - triangle[0][axis % 3];
    };
    const auto cross = [&](std::size_t axis) {
        return edge(1, axis + 1) * edge(2, axis + 2) - edge(1, axis + 2) * edge(2, axis + 1);
    };
    const Point normal{cross(0), cross(1), cross(2)};
    const double scale = 1 / std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    return {static_cast<float>(normal[0] * scale), static_cast<float>(normal[1] * scale),
            static_cast<float>(normal[2] * scale)};
}

} // namespace

void write_stl(const std::filesystem::path& path, const HeightMap& part) {
    std::uint64_t count = 0;
    for_each_triangle(part, [&](const Triangle&) { ++count; });
    if (count > UINT32_MAX) {
        throw Error{
            fmt::format("the part has {}, more than an STL file holds", io::counted(count, "triangle")),
            "use a larger --spacing"};
    }
    io::OutputFile file{path};
    std::string bytes = fmt::format("{:{}}", "cleat carve, in millimetres", stl_title_size);
    append_bytes(bytes, static_cast<std::uint32_t>(count));
    for_each_triangle(part, [&](const Triangle& triangle) {
        append_bytes(bytes, normal_of(triangle));
        append_bytes(bytes, triangle);
        append_bytes(bytes, std::uint16_t{0});
        write_when_full(file, bytes);
    });
    file.write(bytes);
    file.commit();
}

void write_picture(const std::filesystem::path& path, const HeightMap& part) {
    io::write_png(path, shade(part));
}

void write_heights(const std::filesystem::path& path, const HeightMap& part) {
    io::OutputFile file{path};
    std::string bytes = io::npy_header(io::ElementType::float32, {part.grid.rows, part.grid.columns});
    for (const float depth : part.depths) {
        append_bytes(bytes, static_cast<float>(part.grid.box.high[2] - depth));
        write_when_full(file, bytes);
    }
    file.write(bytes);
    file.commit();
}

} // namespace cleat::carve
