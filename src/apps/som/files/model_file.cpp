#include "apps/som/files/model_file.hpp"

#include "apps/som/files/data_file.hpp"
#include "apps/som/neighbourhood.hpp"
#include "apps/som/start.hpp"
#include "io/claims.hpp"
#include "io/npy.hpp"
#include "io/output_file.hpp"
#include "io/paths.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace cleat::som {
namespace {

using Json = nlohmann::ordered_json;

/// The ordered kind copies its members as it grows, which takes a stack as deep as the file's nesting.
using ReadJson = nlohmann::json;

constexpr std::uint32_t model_version = 1;

Json describe_training(const Lattice& lattice, const TrainingOptions& options, const Placement& placement) {
    Json training;
    training["rows"] = placement.matches.size();
    training["epochs"] = options.epochs;
    training["seed"] = options.seed;
    training["init"] = start_names.at(fmt::underlying(options.start));
    training["scale"] = scale_names.at(fmt::underlying(options.scale));
    training["neighbourhood"] = neighbourhood_names.at(fmt::underlying(options.neighbourhood));
    training["schedule"] = schedule_names.at(fmt::underlying(options.schedule));
    training["start_radius"] = start_radius(lattice, options);
    training["end_radius"] = options.end_radius;
    return training;
}

std::uint32_t count_at(const ReadJson& json, const char* key) {
    const ReadJson& value = json.at(key);
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() - 1 >= UINT32_MAX) {
        throw std::invalid_argument{
            fmt::format("'{}' is {}, which is not a count", key,
                        value.is_primitive() ? value.dump() : std::string{"an "} + value.type_name())};
    }
    return value.get<std::uint32_t>();
}

Column column_from(const ReadJson& json) {
    const auto role = json.at("role").get<std::string>();
    const auto* const found = std::ranges::find(role_names, role);
    if (found == role_names.end()) {
        throw std::invalid_argument{fmt::format("'{}' is not a column's role", role)};
    }
    return {json.at("name").get<std::string>(), static_cast<Role>(found - role_names.begin())};
}

Scaling scaling_from(const ReadJson& json, std::size_t features) {
    if (json.is_null()) {
        return {};
    }
    Scaling scaling{json.at("offset").get<std::vector<float>>(), json.at("scale").get<std::vector<float>>()};
    if (scaling.offset.size() != features || scaling.scale.size() != features ||
        !std::ranges::all_of(scaling.scale, [](float scale) { return scale > 0; })) {
        throw std::invalid_argument{"'scaling' needs an offset and a scale above 0 for each feature"};
    }
    return scaling;
}

/// Whatever is missing or has another shape is left out.
std::string history_from(const ReadJson& json) {
    ReadJson history = ReadJson::object();
    for (const char* key : {"quantization_error", "topographic_error"}) {
        if (json.contains(key) && json[key].is_number()) {
            history[key] = json[key];
        }
    }
    if (json.contains("training") && json["training"].is_object()) {
        for (const auto& [key, value] : json["training"].items()) {
            if (value.is_primitive()) {
                history["training"][key] = value;
            }
        }
    }
    return history.dump();
}

StoredModel read_description(std::istream& file, const std::string& name) {
    const ReadJson json = ReadJson::parse(file);
    if (const std::uint32_t version = count_at(json, "version"); version > model_version) {
        throw Error{fmt::format("'{}' has version {}, and this cleat reads maps up to version {}", name,
                                version, model_version),
                    "use a later cleat, or train the map again"};
    }
    StoredModel stored;
    stored.model.lattice = {count_at(json, "rows"), count_at(json, "columns"),
                            json.at("hexagonal").get<bool>(), json.at("toroidal").get<bool>()};
    stored.model.features = count_at(json, "features");
    stored.model.scaling = scaling_from(json.at("scaling"), stored.model.features);
    for (const ReadJson& column : json.at("input_columns")) {
        stored.columns.push_back(column_from(column));
    }
    stored.history = history_from(json);
    return stored;
}

} // namespace

std::string history_of(const Lattice& lattice, const TrainingOptions& options, const Placement& placement) {
    return Json{{"quantization_error", placement.quantization_error},
                {"topographic_error", placement.topographic_error},
                {"training", describe_training(lattice, options, placement)}}
        .dump();
}

std::vector<std::string> files_of_model(const std::filesystem::path& folder) {
    return {(folder / description_name).string(), (folder / codebook_name).string()};
}

bool is_own_description(const std::filesystem::path& path) {
    const std::string head = io::head_of(path, 1 << 20);
    return std::ranges::all_of(
        std::array{"version", "rows", "columns", "features", "hexagonal", "toroidal"},
        [&](const char* key) { return head.find(fmt::format("\"{}\"", key)) != std::string::npos; });
}

void save_model(const std::filesystem::path& folder, const StoredModel& stored) {
    const Model& model = stored.model;
    Json json;
    json["version"] = model_version;
    json["rows"] = model.lattice.rows;
    json["columns"] = model.lattice.columns;
    json["features"] = model.features;
    json["hexagonal"] = model.lattice.hexagonal;
    json["toroidal"] = model.lattice.toroidal;
    json.update(Json::parse(stored.history));
    json["scaling"] = nullptr;
    if (!model.scaling.offset.empty()) {
        json["scaling"]["offset"] = model.scaling.offset;
        json["scaling"]["scale"] = model.scaling.scale;
    }
    for (const Column& column : stored.columns) {
        Json& entry = json["input_columns"].emplace_back();
        entry["name"] = column.name;
        entry["role"] = role_names.at(fmt::underlying(column.role));
    }
    io::write_npy(folder / codebook_name, io::ElementType::float32,
                  {model.lattice.rows, model.lattice.columns, model.features},
                  std::as_bytes(std::span{model.codebook}));
    io::write_whole_file(folder / description_name,
                         json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

StoredModel load_model(const std::filesystem::path& folder) {
    const std::string name = (folder / description_name).string();
    std::error_code failure;
    std::ifstream file = io::open_stream(name, failure);
    if (failure) {
        throw Error{ErrorKind::system, fmt::format("cannot read '{}': {}", name, failure.message()),
                    "give the folder of a finished 'cleat som train'"};
    }
    io::note_input(name);
    const std::optional written = io::time_of_last_write(name);
    StoredModel stored;
    try {
        stored = read_description(file, name);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& fault) {
        throw Error{fmt::format("'{}' is damaged: {}", name, fault.what()),
                    "copy it again, or train the map again"};
    }
    stored.model.lattice.validate();
    const std::string codebook = (folder / codebook_name).string();
    stored.model.codebook = read_codebook(codebook, stored.model.lattice);
    // A training that ends meanwhile would leave one map's description beside another's codebook.
    if (io::time_of_last_write(name) != written) {
        throw Error{fmt::format("'{}' changed while the map was being read", name),
                    "run again when no training is writing to that folder"};
    }
    validate_codebook(stored.model, "'" + codebook + "'");
    return stored;
}

} // namespace cleat::som
