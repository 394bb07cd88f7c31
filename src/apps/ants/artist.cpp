#include "apps/ants/artist.hpp"

#include "apps/ants/groups.hpp"
#include "artist.cl.hpp"

#include <algorithm>

namespace cleat::ants {

Camera Camera::overview(const Colony& colony, window::Size size) {
    const auto [width, height] = colony.size();
    return {.size = size,
            .centre = {width / 2.0, height / 2.0},
            .zoom =
                std::min(static_cast<double>(size.width) / width, static_cast<double>(size.height) / height)};
}

window::Point Camera::place_of(window::Point pixel) const {
    return {centre.x + (pixel.x - static_cast<double>(size.width) / 2) / zoom,
            centre.y + (pixel.y - static_cast<double>(size.height) / 2) / zoom};
}

Artist::Artist(const Colony& colony) : colony_{colony}, program_{colony.queue(), kernels::artist} {}

const io::Image& Artist::draw(const Camera& camera) {
    const Queue& queue = colony_.queue();
    const auto [width, height] = camera.size;
    if (width != picture_.width || height != picture_.height) {
        io::check_image_size(width, height);
        cover_ = queue.upload(std::vector<std::uint32_t>(2 * width * height));
        pixels_ = {queue, width * height};
        picture_ = {width, height, std::vector<io::Rgb>(width * height)};
    }
    const window::Point place = camera.place_of({0, 0});
    const std::array corner{static_cast<float>(place.x + int{frame}),
                            static_cast<float>(place.y + int{frame})};
    const std::array size{static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
    const auto zoom = static_cast<float>(camera.zoom);

    const View<const Ant> ants = colony_.ants();
    queue.run(draw_ants_, in_groups_for(draw_ants_, ants.size()), ants, ants.size(), cover_, size, corner,
              zoom);
    queue.run(draw_world_, in_groups_for(draw_world_, {width, height}), colony_.ground(), colony_.scent(),
              colony_.stride(), colony_.size(), cover_, pixels_.as<std::uint8_t>(), size, corner, zoom);
    queue.read(pixels_, picture_.pixels);
    return picture_;
}

} // namespace cleat::ants
