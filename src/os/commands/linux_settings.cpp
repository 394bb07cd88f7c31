#include "os/commands/conventions.hpp"
#include "os/commands/linux.hpp"

#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <locale>

namespace cleat::os {

const bool numpy_long_double_is_double = false;

void make_upper_case(std::wstring& text) {
    static const std::locale unicode{"C.UTF-8"};
    std::use_facet<std::ctype<wchar_t>>(unicode).toupper(text.data(), text.data() + text.size());
}

bool may_read_and_write(const std::filesystem::path& path) {
    return access(path.c_str(), R_OK | W_OK) == 0;
}

std::optional<std::string> group_that_may_write(const std::filesystem::path& path) {
    struct stat status {};
    const group* owner = stat(path.c_str(), &status) == 0 ? getgrgid(status.st_gid) : nullptr;
    if (owner == nullptr || status.st_gid == 0 || (status.st_mode & S_IWGRP) == 0) {
        return std::nullopt;
    }
    return owner->gr_name;
}

} // namespace cleat::os
