#include "os/commands/conventions.hpp"
#include "os/commands/registry.hpp"
#include "os/library/windows.hpp"

#include <array>
#include <cstring>

namespace cleat::os {
namespace {

struct CloseKey {
    void operator()(HKEY key) const { RegCloseKey(key); }
};
using RegistryKey = std::unique_ptr<std::remove_pointer_t<HKEY>, CloseKey>;

RegistryKey open_key(const std::string& name) {
    HKEY key = nullptr;
    const LSTATUS status = RegOpenKeyExW(HKEY_LOCAL_MACHINE, to_wide(name).c_str(), 0, KEY_READ, &key);
    return RegistryKey{status == ERROR_SUCCESS ? key : nullptr};
}

/// Each ends with a zero, but for the last, which need not.
std::vector<std::string> texts_in(std::wstring_view data) {
    std::vector<std::string> texts;
    while (!data.empty() && data.front() != L'\0') {
        const std::wstring_view text = data.substr(0, data.find(L'\0'));
        texts.push_back(to_narrow(text));
        data.remove_prefix(std::min(data.size(), text.size() + 1));
    }
    return texts;
}

} // namespace

const bool numpy_long_double_is_double = true;

void make_upper_case(std::wstring& text) {
    CharUpperBuffW(text.data(), static_cast<DWORD>(text.size()));
}

std::vector<RegistryValue> registry_values(const std::string& key) {
    const RegistryKey opened = open_key(key);
    DWORD count = 0;
    DWORD longest_name = 0;
    DWORD most_bytes = 0;
    if (!opened || RegQueryInfoKeyW(opened.get(), nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                                    &count, &longest_name, &most_bytes, nullptr, nullptr) != ERROR_SUCCESS) {
        return {};
    }
    std::vector<RegistryValue> values;
    std::wstring name(longest_name + 1, L'\0');
    std::wstring data(most_bytes / sizeof(wchar_t) + 1, L'\0');
    for (DWORD index = 0; index < count; ++index) {
        DWORD length = longest_name + 1;
        DWORD bytes = most_bytes;
        DWORD type = REG_NONE;
        if (RegEnumValueW(opened.get(), index, name.data(), &length, nullptr, &type,
                          reinterpret_cast<BYTE*>(data.data()), &bytes) != ERROR_SUCCESS) {
            continue;
        }
        RegistryValue& value = values.emplace_back(RegistryValue{.name = to_narrow({name.data(), length})});
        if (type == REG_DWORD && bytes == sizeof(DWORD)) {
            std::memcpy(&value.number.emplace(), data.data(), bytes);
        } else if (type == REG_SZ || type == REG_MULTI_SZ) {
            value.texts = texts_in({data.data(), bytes / sizeof(wchar_t)});
        }
    }
    return values;
}

std::vector<std::string> registry_keys(const std::string& key) {
    const RegistryKey opened = open_key(key);
    std::vector<std::string> names;
    constexpr DWORD room = 256; // the registry's own limit
    std::array<wchar_t, room> name{};
    for (DWORD index = 0; opened && RegEnumKeyW(opened.get(), index, name.data(), room) == ERROR_SUCCESS;
         ++index) {
        names.push_back(to_narrow(name.data()));
    }
    return names;
}

} // namespace cleat::os
