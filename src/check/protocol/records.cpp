#include "check/protocol/records.hpp"

#include <nlohmann/json.hpp>

namespace cleat::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, file, line, column, text, function, module, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, role, note, frames)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Detail, label, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, rule, severity, message, sites, details, help, kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FindingRecord, count, finding)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CreationRecord, noun, release_function, site, objects, bytes, rounds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FactRecord, kind, subject, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpanRecord, name, size, device, device_number, queue_number, is_kernel,
                                   bytes, start, end)

namespace {

template <std::size_t Index = 0>
std::optional<Record> alternative(std::size_t index, const nlohmann::json& fields) {
    if constexpr (Index == std::variant_size_v<Record>) {
        return std::nullopt;
    } else {
        return index == Index ? Record{fields.get<std::variant_alternative_t<Index, Record>>()}
                              : alternative<Index + 1>(index, fields);
    }
}

} // namespace

std::string encode(const Record& record) {
    const nlohmann::json tagged{record.index(),
                                std::visit([](const auto& r) { return nlohmann::json(r); }, record)};
    return tagged.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::optional<Record> decode(std::string_view line) {
    try {
        const auto tagged = nlohmann::json::parse(line);
        return alternative(tagged.at(0).get<std::size_t>(), tagged.at(1));
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

} // namespace cleat::check
