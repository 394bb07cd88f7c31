#pragma once

#include "check/model/call.hpp"

namespace cleat::check {

/// What one of the clCreateImage... functions asks for.
struct ImageRequest {
    cl_mem_object_type type = 0;
    Size3 pixels{1, 1, 1}; ///< the layers of an array are its last axis
    cl_uint dimensions = 1;
    std::size_t pixel_size = 0;  ///< 0 for a format that is not known
    std::size_t row_pitch = 0;   ///< on the host, as given
    std::size_t slice_pitch = 0; ///< the same

    /// The bytes of the host's pixels, from `address` on.
    Extent host_extent(std::uintptr_t address) const;

    /// The most pixels that a device allows along each axis.
    Size3 limits_on(const Device& device) const;
};

/// Nothing for another call, or for an image type that does not exist.
std::optional<ImageRequest> image_request(const Call& call);

} // namespace cleat::check
