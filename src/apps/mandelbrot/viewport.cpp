#include "apps/mandelbrot/viewport.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace cleat::mandelbrot {
namespace {

std::string decimal_text(const mpf_class& number, int decimals) {
    std::array<char, 512> digits{};
    gmp_snprintf(digits.data(), digits.size(), "%.*Ff", decimals, number.get_mpf_t());
    std::string text = digits.data();
    text.erase(text.find_last_not_of('0') + 1);
    return text.ends_with('.') ? text + '0' : text;
}

} // namespace

std::optional<mpf_class> parse_coordinate(std::string_view text) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double rough = NAN;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), rough);
    mpf_class number{0, coordinate_bits};
    const bool is_coordinate = error == std::errc{} && end == text.data() + text.size() &&
                               std::abs(rough) <= farthest && number.set_str(std::string{text}, 10) == 0;
    return is_coordinate ? std::optional{number} : std::nullopt;
}

Viewport Viewport::around(const mpf_class& x, const mpf_class& y, double width, window::Size size) {
    const double pixel = width / static_cast<double>(size.width);
    return {size, {x, coordinate_bits}, {y, coordinate_bits}, pixel, pixel};
}

Viewport Viewport::between(const std::array<mpf_class, 4>& edges, window::Size size) {
    const auto& [left, right, bottom, top] = edges;
    return {size,
            {(left + right) / 2, coordinate_bits},
            {(bottom + top) / 2, coordinate_bits},
            mpf_class{(right - left) / static_cast<double>(size.width)}.get_d(),
            mpf_class{(top - bottom) / static_cast<double>(size.height)}.get_d()};
}

std::string Viewport::centre_text() const {
    const int decimals = 3 + std::max(0, static_cast<int>(-std::log10(finest_step())));
    return decimal_text(centre_x, decimals) + ',' + decimal_text(centre_y, decimals);
}

std::array<double, 2> Viewport::offset_of(window::Point point) const {
    return {(point.x - static_cast<double>(size.width) / 2) * pixel_width,
            (static_cast<double>(size.height) / 2 - point.y) * pixel_height};
}

void Viewport::pan(window::Point by) {
    centre_x -= by.x * pixel_width;
    centre_y += by.y * pixel_height;
}

void Viewport::zoom(double factor, window::Point fixed, double finest) {
    constexpr double widest = 100;
    const double least = std::min(1.0, width() / widest);
    const double most = std::max(1.0, std::nextafter(finest_step() / finest, 0.0));
    const std::array before = offset_of(fixed);
    pixel_width /= std::clamp(factor, least, most);
    pixel_height /= std::clamp(factor, least, most);
    const std::array after = offset_of(fixed);
    centre_x += before[0] - after[0];
    centre_y += before[1] - after[1];
}

window::Placement Viewport::placement_of(const Viewport& other) const {
    const auto [x, y] = other.offset_of({0, 0});
    return {.corner = {static_cast<double>(size.width) / 2 +
                           mpf_class{other.centre_x - centre_x + x}.get_d() / pixel_width,
                       static_cast<double>(size.height) / 2 -
                           mpf_class{other.centre_y - centre_y + y}.get_d() / pixel_height},
            .scale = other.pixel_width / pixel_width};
}

} // namespace cleat::mandelbrot
