#include "core/program_cache.hpp"

#include "base/cache_file.hpp"
#include "base/cache_folder.hpp"
#include "base/environment.hpp"
#include "base/hash.hpp"
#include "core/source_traits.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace cleat::detail {
namespace {

// An entry is CBOR. The version is part of every entry's name.
constexpr std::string_view cache_format = "cleat program 3";
constexpr std::uintmax_t most_cached_bytes = std::uintmax_t{512} << 20;

nlohmann::json encode_parameter(const Parameter& parameter) {
    const DataType type = parameter.type.value_or(DataType{});
    return {parameter.name,
            parameter.type_name,
            parameter.space,
            parameter.is_const,
            type.scalar ? static_cast<int>(*type.scalar) : -1,
            type.width,
            type.size,
            parameter.access};
}

Parameter decode_parameter(const nlohmann::json& fields) {
    Parameter parameter{fields.at(0), fields.at(1), fields.at(2), fields.at(3)};
    parameter.access = fields.at(7);
    if (parameter.access < ImageAccess::read_only || parameter.access > ImageAccess::read_write) {
        throw std::out_of_range{"no such access"};
    }
    if (fields.at(6) != 0) {
        parameter.type = {.width = fields.at(5), .size = fields.at(6)};
        if (fields.at(4) >= 0) {
            parameter.type->scalar = fields.at(4).get<ElementType>();
            if (fields.at(4) >= element_traits.size()) {
                throw std::out_of_range{"no such element type"};
            }
        }
    }
    return parameter;
}

std::string encode_program(const CachedProgram& program) {
    nlohmann::json kernels = nlohmann::json::array();
    for (const Signature& signature : program.signatures) {
        nlohmann::json parameters = nlohmann::json::array();
        std::ranges::transform(signature.parameters, std::back_inserter(parameters), encode_parameter);
        kernels.push_back({{"name", signature.kernel}, {"parameters", std::move(parameters)}});
    }
    std::string bytes;
    nlohmann::json::to_cbor({{"kernels", std::move(kernels)},
                             {"binary", nlohmann::json::binary(program.binary)},
                             {"is_own_twin", program.is_own_twin},
                             {"answers", program.answers}},
                            bytes);
    return bytes;
}

CachedProgram decode_program(std::string_view bytes) {
    const nlohmann::json entry = nlohmann::json::from_cbor(bytes);
    CachedProgram program{.binary = entry.at("binary").get_binary(),
                          .is_own_twin = entry.at("is_own_twin"),
                          .answers = entry.at("answers")};
    for (const nlohmann::json& kernel : entry.at("kernels")) {
        Signature& signature = program.signatures.emplace_back(Signature{.kernel = kernel.at("name")});
        std::ranges::transform(kernel.at("parameters"), std::back_inserter(signature.parameters),
                               decode_parameter);
    }
    return program;
}

/// What drivers add to every build's flags.
std::string flags_from_environment() {
    std::string flags;
    for (const char* name :
         {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"}) {
        flags += base::environment(name).value_or("") + " ";
    }
    return flags;
}

/// Other processes change the folder meanwhile, so an entry may be gone at any time.
void remove_oldest_entries(const std::filesystem::path& folder) {
    std::error_code gone;
    std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::directory_entry>> entries;
    for (const auto& entry : std::filesystem::directory_iterator{folder, gone}) {
        entries.emplace_back(entry.last_write_time(gone), entry);
    }
    std::ranges::sort(entries, std::greater{});
    std::uintmax_t bytes = 0;
    for (const auto& [time, entry] : entries) {
        const std::uintmax_t size = entry.file_size(gone);
        bytes += gone ? 0 : size;
        if (bytes > most_cached_bytes) {
            std::filesystem::remove(entry, gone);
        }
    }
}

} // namespace

CacheEntry::CacheEntry(const DeviceInfo& device, std::string_view source, std::string_view flags) {
    const std::string all_flags = flags_from_environment().append(flags);
    if (const auto folder = base::cache_folder(); folder && !depends_on_outside(source, all_flags)) {
        path_ = *folder / "programs" /
                base::fingerprint({cache_format, device.platform, device.name, device.version,
                                   device.driver_version, all_flags, source});
    }
}

std::optional<CachedProgram> CacheEntry::load() const {
    const std::optional<std::string> bytes = path_ ? base::read_cache_file(*path_) : std::nullopt;
    try {
        return bytes ? std::optional{decode_program(*bytes)} : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void CacheEntry::store(const CachedProgram& program) const {
    if (path_) {
        base::write_cache_file(*path_, encode_program(program));
        remove_oldest_entries(path_->parent_path());
    }
}

} // namespace cleat::detail
