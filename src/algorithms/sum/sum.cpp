#include "algorithms/sum/summation.hpp"
#include "flow/pipeline.hpp"

#include <cleat/sum.hpp>

namespace cleat::detail {
namespace {

template <typename Result>
Result result_from(const ExactSum& sum) {
    if constexpr (std::is_same_v<Result, double>) {
        return sum.to_double();
    } else {
        return sum.to_integer();
    }
}

template <typename T>
std::vector<T> one_or_two(const T& x, const T* y) {
    return y == nullptr ? std::vector{x} : std::vector{x, *y};
}

} // namespace

StreamedSum sum_sources(const Team& team, std::span<const Source> sources, const Progress& progress) {
    std::vector<StreamedArray> arrays;
    std::vector<Operand> operands;
    for (const Source& source : sources) {
        arrays.push_back({.source = &source});
        operands.push_back({*source.type.scalar, source.swapped});
    }
    StreamedSum result;
    std::mutex adding;
    const auto prepare = [&](const Queue& queue, std::size_t) -> PieceWork {
        return [&, summation = std::make_shared<Summation>(queue, operands)](
                   const Portion&, std::span<const Region> regions) {
            const ExactSum part = (*summation)(regions);
            const std::scoped_lock lock{adding};
            result.sum += part;
        };
    };
    result.shares = stream_through(team, arrays, prepare, progress);
    return result;
}

template <typename Result>
Result exact_total(const Queue& queue, ElementType type, const Region& x, const Region* y) {
    const std::vector<Region> regions = one_or_two(x, y);
    return result_from<Result>(Summation{queue, std::vector(regions.size(), Operand{type})}(regions));
}

template <typename Result>
Result exact_total(const Team& team, const Source& x, const Source* y, const StreamOptions& options) {
    return result_from<Result>(sum_sources(team, one_or_two(x, y), options.progress).sum);
}

template double exact_total(const Queue&, ElementType, const Region&, const Region*);
template Integer exact_total(const Queue&, ElementType, const Region&, const Region*);
template double exact_total(const Team&, const Source&, const Source*, const StreamOptions&);
template Integer exact_total(const Team&, const Source&, const Source*, const StreamOptions&);

} // namespace cleat::detail
