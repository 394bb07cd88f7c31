#include "runner/values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace cleat::runner {
namespace {

template <typename T, typename... Base>
std::optional<T> read_whole(std::string_view text, Base... base) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional{value} : std::nullopt;
}

/// Numbers as they are written in C: "0x1f", "0.5f". A whole number may also be written as "1e6".
template <typename T>
std::optional<T> read_number(std::string_view text) {
    if constexpr (std::is_floating_point_v<T>) {
        const std::optional<T> plain = read_whole<T>(text);
        return !plain && text.ends_with('f') ? read_whole<T>(text.substr(0, text.size() - 1)) : plain;
    } else {
        if (text.find_first_of("eE") == std::string_view::npos || text.starts_with("0x")) {
            return text.starts_with("0x") ? read_whole<T>(text.substr(2), 16) : read_whole<T>(text);
        }
        const double real = read_whole<double>(text).value_or(NAN);
        const bool is_exact = real == std::trunc(real) && std::abs(real) < 0x1p53;
        return is_exact ? read_whole<T>(std::to_string(static_cast<std::int64_t>(real))) : std::nullopt;
    }
}

template <typename T>
bool store_number(std::string_view text, std::byte* to) {
    const std::optional<T> number = read_number<T>(text);
    if (number) {
        std::memcpy(to, &*number, sizeof(T));
    }
    return number.has_value();
}

bool store_no_half(std::string_view /*text*/, std::byte* /*to*/) {
    return false;
}

/// By ElementType.
constexpr std::array number_stores{
    store_number<std::int8_t>,   store_number<std::uint8_t>,  store_number<std::int16_t>,
    store_number<std::uint16_t>, store_number<std::int32_t>,  store_number<std::uint32_t>,
    store_number<std::int64_t>,  store_number<std::uint64_t>, store_no_half,
    store_number<float>,         store_number<double>};

} // namespace

std::optional<std::vector<std::byte>> parse_value(std::string_view text, const DataType& type) {
    if (static_cast<std::size_t>(std::ranges::count(text, ',')) + 1 != type.width) {
        return std::nullopt;
    }
    std::vector<std::byte> bytes(type.size);
    for (std::size_t component = 0; component < type.width; ++component) {
        std::string_view number = text.substr(0, text.find(','));
        text.remove_prefix(std::min(text.size(), number.size() + 1));
        number.remove_prefix(std::min(number.size(), number.find_first_not_of(" +")));
        if (!number_stores.at(static_cast<std::size_t>(*type.scalar))(
                number, &bytes[component * traits_of(*type.scalar).size])) {
            return std::nullopt;
        }
    }
    return bytes;
}

} // namespace cleat::runner
