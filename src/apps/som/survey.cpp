#include "apps/som/survey.hpp"

#include "io/hash.hpp"
#include "io/words.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <array>
#include <numeric>

namespace cleat::som {
namespace {

void merge_summary(FeatureSummary& whole, const FeatureSummary& part) {
    if (part.count == 0) {
        return;
    }
    const double share = part.count / (whole.count + part.count);
    const double step = part.mean - whole.mean;
    whole.squared_deviations += part.squared_deviations + step * step * whole.count * share;
    whole.mean += step * share;
    whole.count += part.count;
    whole.least = std::min(whole.least, part.least);
    whole.greatest = std::max(whole.greatest, part.greatest);
}

/// Of every `stride`th value. Sums are taken from the first one, so that a large mean costs no precision.
FeatureSummary summarize_feature(std::span<const float> values, std::size_t stride) {
    FeatureSummary summary;
    std::uint64_t count = 0;
    double first = 0;
    double sum = 0;
    double squares = 0;
    for (std::size_t index = 0; index < values.size(); index += stride) {
        if (const float value = values[index]; !std::isnan(value)) {
            first = count++ == 0 ? value : first;
            sum += value - first;
            squares += (value - first) * (value - first);
            summary.least = std::min(summary.least, value);
            summary.greatest = std::max(summary.greatest, value);
        }
    }
    summary.count = static_cast<double>(count);
    summary.mean = first + sum / summary.count;
    summary.squared_deviations = std::max(squares - sum * sum / summary.count, 0.0);
    return summary;
}

[[noreturn]] void refuse_large_value(const Rows& rows, std::uint64_t first, std::span<const float> block) {
    const auto found =
        std::ranges::find_if(block, [](float value) { return std::abs(value) > largest_value; });
    const auto index = static_cast<std::size_t>(found - block.begin());
    throw Error{fmt::format("{}, row {}, feature {}: {} is beyond the limit of {} in size", rows.name,
                            io::with_commas(first + index / rows.features + 1), index % rows.features + 1,
                            *found, largest_value),
                "correct the value; if it stands for a missing one, write nan"};
}

Survey survey_range(const Rows& rows, RowRange range) {
    const std::uint64_t block_rows = std::max<std::uint64_t>(64, (1 << 16) / rows.features);
    Survey survey{.features = std::vector<FeatureSummary>(rows.features)};
    std::vector<float> values;
    for (std::uint64_t done = 0; done < range.count; done += block_rows) {
        const std::uint64_t first = range.first + done;
        const std::uint64_t count = std::min(block_rows, range.count - done);
        values.resize(count * rows.features);
        rows.read(first, values);
        for (std::size_t feature = 0; feature < rows.features; ++feature) {
            const FeatureSummary part = summarize_feature(std::span{values}.subspan(feature), rows.features);
            if (std::max(-part.least, part.greatest) > largest_value) {
                refuse_large_value(rows, first, values);
            }
            merge_summary(survey.features[feature], part);
        }
        for (std::uint64_t row = 0; row < count; ++row) {
            const auto* bytes = reinterpret_cast<const char*>(&values[row * rows.features]);
            survey.hash += io::hash({bytes, rows.features * sizeof(float)}) * (2 * (first + row) + 1);
        }
    }
    return survey;
}

/// A hash of rows from all over the data.
std::uint64_t hash_of_some_rows(const Rows& rows) {
    const std::uint64_t count = std::min<std::uint64_t>(rows.count, 64);
    std::vector<float> values(count * rows.features);
    for (std::uint64_t row = 0; row < count; ++row) {
        rows.read(row * rows.count / count, std::span{values}.subspan(row * rows.features, rows.features));
    }
    return io::hash({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
}

void require_same_rows(const Rows& rows, const Peers& peers) {
    struct Sketch {
        std::array<std::uint64_t, 2> shape;
        std::uint64_t hash;
    };
    if (peers.count == 1) {
        return;
    }
    const std::vector<Sketch> all =
        peers.gather(std::vector{Sketch{{rows.count, rows.features}, hash_of_some_rows(rows)}});
    for (std::size_t peer = 1; peer < all.size(); ++peer) {
        if (all[peer].shape != all.front().shape || all[peer].hash != all.front().hash) {
            throw Error{fmt::format("ranks 0 and {} see different data, of {} and {} values", peer,
                                    fmt::join(all.front().shape, " x "), fmt::join(all[peer].shape, " x ")),
                        "every machine needs the same files under the same names"};
        }
    }
}

} // namespace

Survey survey_rows(const Rows& rows, const Peers& peers) {
    require_same_rows(rows, peers);
    if (rows.count == 0 || rows.features == 0) {
        throw Error{fmt::format("{} is empty: it has {} of {}", rows.name, io::counted(rows.count, "row"),
                                io::counted(rows.features, "feature")),
                    "check the program that wrote it"};
    }
    const Survey own = survey_range(rows, peers.share_of(rows.count));
    const std::vector<FeatureSummary> parts = peers.gather(own.features);
    const std::vector<std::uint64_t> hashes = peers.gather(std::vector{own.hash});

    Survey whole{.features = std::vector<FeatureSummary>(rows.features),
                 .missing = rows.count * rows.features,
                 .hash = std::reduce(hashes.begin(), hashes.end())};
    for (std::size_t index = 0; index < parts.size(); ++index) {
        merge_summary(whole.features[index % rows.features], parts[index]);
        whole.missing -= static_cast<std::uint64_t>(parts[index].count);
    }
    if (whole.missing == rows.count * rows.features) {
        throw Error{"every value of " + rows.name + " is missing", "check the program that wrote it"};
    }
    return whole;
}

Scaling choose_scaling(const Survey& survey, Scale scale) {
    Scaling scaling;
    if (scale == Scale::none) {
        return scaling;
    }
    for (const FeatureSummary& feature : survey.features) {
        const bool standard = scale == Scale::standard;
        const float spread = standard
                                 ? static_cast<float>(std::sqrt(feature.squared_deviations / feature.count))
                                 : feature.greatest - feature.least;
        scaling.offset.push_back(standard ? static_cast<float>(feature.mean) : feature.least);
        scaling.scale.push_back(spread > 0 ? spread : 1);
    }
    return scaling;
}

} // namespace cleat::som
