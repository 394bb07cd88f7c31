#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace cleat::som {

/// Neither gives any weight beyond the radius. The Gaussian's sigma is half the radius.
enum class Neighbourhood : std::uint8_t { gaussian, bubble };

/// How the radius falls from the first epoch to the last.
enum class Schedule : std::uint8_t { linear, exponential };

/// Rows that are drawn at random, the plane of the two principal components, or a given codebook.
enum class Start : std::uint8_t { random, pca, given };

/// Features as they are, with mean 0 and deviation 1, or from 0 to 1.
enum class Scale : std::uint8_t { none, standard, range };

// The names of the values above, in their order.
inline constexpr std::array neighbourhood_names{"gaussian", "bubble"};
inline constexpr std::array schedule_names{"linear", "exponential"};
inline constexpr std::array start_names{"random", "pca", "given"};
inline constexpr std::array scale_names{"none", "standard", "range"};

struct TrainingOptions {
    std::uint32_t epochs = 10;
    std::uint64_t seed = 1;
    Neighbourhood neighbourhood = Neighbourhood::gaussian;
    Schedule schedule = Schedule::linear;
    std::optional<double> start_radius; ///< half the map's longer side, or the end radius if that is more
    double end_radius = 1;
    Scale scale = Scale::none;
    Start start = Start::random;
    std::vector<float> given_codebook; ///< as Model::codebook
};

} // namespace cleat::som
