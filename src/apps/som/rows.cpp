#include "apps/som/rows.hpp"

#include <algorithm>

namespace cleat::som {

Rows Rows::in_memory(std::span<const float> values, std::size_t features, std::string name) {
    const auto read = [values, features](std::uint64_t first, std::span<float> into) {
        std::ranges::copy(values.subspan(first * features, into.size()), into.begin());
    };
    return {std::move(name), features == 0 ? 0 : values.size() / features, features, read};
}

} // namespace cleat::som
