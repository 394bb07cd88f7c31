#include "check/api/api.hpp"

#include <cstring>

namespace cleat::check {

std::size_t api_index(const char* name) {
    // A sanitizer looks up clock_gettime before its strcmp works.
    if (name[0] != 'c' || name[1] != 'l' || name[2] < 'A' || name[2] > 'Z') {
        return api_count;
    }
    std::size_t index = 0;
    while (index < api_count && std::strcmp(api_names[index], name) != 0) {
        ++index;
    }
    return index;
}

} // namespace cleat::check
