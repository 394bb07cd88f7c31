#include "core/result_mapper.hpp"

#include "core/memory.hpp"

namespace cleat::detail {

ResultMapper::~ResultMapper() {
    finish();
}

// NOLINTNEXTLINE(bugprone-exception-escape): only the first call of driver() can throw
void ResultMapper::finish() noexcept {
    if (is_forked()) {
        return;
    }
    if (const std::scoped_lock lock{mutex_}; released_.empty()) {
        return;
    }
    check_cleanup(unmap_released(), "unmap a result");
    drain(queue());
}

void* ResultMapper::map(const Region& region, bool blocks, cl_event* event, cl_int& status) {
    status = unmap_released();
    if (status != CL_SUCCESS) {
        return nullptr;
    }
    void* bytes =
        driver().clEnqueueMapBuffer(queue(), region.native(), blocks ? CL_TRUE : CL_FALSE, CL_MAP_READ,
                                    region.offset(), region.size(), 0, nullptr, event, &status);
    if (status == CL_SUCCESS) {
        ++region.memory()->mappings(Use::read);
    }
    return bytes;
}

void ResultMapper::release(Region region, void* bytes) {
    const std::scoped_lock lock{mutex_};
    released_.push_back({std::move(region), bytes});
}

cl_int ResultMapper::unmap_released() {
    const std::scoped_lock lock{mutex_};
    for (; !released_.empty(); released_.pop_back()) {
        const auto& [region, bytes] = released_.back();
        const cl_int status =
            driver().clEnqueueUnmapMemObject(queue(), region.native(), bytes, 0, nullptr, nullptr);
        if (status != CL_SUCCESS) {
            return status;
        }
        --region.memory()->mappings(Use::read);
    }
    return CL_SUCCESS;
}

} // namespace cleat::detail
