#pragma once

#include <cleat/native.hpp>

#include <memory>

namespace cleat {

class Queue;

/// What a read outside the image gives.
enum class Addressing {
    none,           ///< anything: the kernel has to stay inside
    clamp_to_edge,  ///< the nearest pixel
    clamp_to_zero,  ///< zeros, as CLK_ADDRESS_CLAMP
    repeat,         ///< only with normalized coordinates
    mirrored_repeat ///< only with normalized coordinates
};

/// `linear` blends the nearest pixels, and is only for read_imagef with float coordinates.
enum class Filter { nearest, linear };

struct SamplerOptions {
    bool normalized_coordinates = false; ///< they run from 0 to 1, and not to the image's size
    Addressing addressing = Addressing::clamp_to_edge;
    Filter filter = Filter::nearest;
};

/// A sampler_t for the kernels of a queue's context. Copies refer to the same sampler.
class Sampler {
public:
    explicit Sampler(const Queue& queue, const SamplerOptions& options = {});

    cl_sampler native() const { return handle_.get(); }

private:
    friend detail::Access;

    std::shared_ptr<_cl_sampler> handle_;
};

} // namespace cleat
