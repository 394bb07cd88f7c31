#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace cleat::cli {

/// Keys stay in the order in which they are written.
using Json = nlohmann::ordered_json;

/// File and device names need not be UTF-8, so bytes that are not become U+FFFD.
inline std::string json_text(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace cleat::cli
