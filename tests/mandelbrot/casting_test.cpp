#include "apps/mandelbrot/casting.hpp"

#include <gmock/gmock.h>

namespace cleat::mandelbrot {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;

const DeviceInfo large_gpu{.kind = DeviceKind::gpu, .compute_units = 132};
const DeviceInfo host_cpu{.kind = DeviceKind::cpu, .compute_units = 16};

std::vector<Role> roles_of(std::initializer_list<Candidate> candidates) {
    return cast_roles(candidates, {4096, 4096}, false);
}

} // namespace

TEST(Casting, AFarFasterGpuPaintsAsIfItWereAlone) {
    const std::uint64_t alone = roles_of({{&large_gpu}}).front().least_rows;
    EXPECT_GE(alone, 4096);
    EXPECT_THAT(roles_of({{&large_gpu, 3e12}, {&host_cpu}}),
                ElementsAre(FieldsAre(false, alone), FieldsAre(true, _)));
}

TEST(Casting, ASlowGpuTakesHalfOfItsShareAtOnce) {
    EXPECT_THAT(roles_of({{&large_gpu, 1e10}, {&host_cpu, 3e10}}),
                ElementsAre(FieldsAre(false, 512), FieldsAre(false, 4)));
}

TEST(Casting, ACpuThatIsNotYetMeasuredPutsNoGpuInReserve) {
    EXPECT_THAT(roles_of({{&large_gpu, 1e9}, {&host_cpu}}),
                ElementsAre(FieldsAre(false, _), FieldsAre(false, _)));
    EXPECT_THAT(roles_of({{&large_gpu, 1e9}, {&host_cpu, 3e10}}),
                ElementsAre(FieldsAre(true, _), FieldsAre(false, _)));
}

TEST(Casting, AGpuThatFailedStaysInReserve) {
    EXPECT_THAT(roles_of({{&large_gpu}, {&host_cpu}}), ElementsAre(FieldsAre(true, _), FieldsAre(false, _)));
}

} // namespace cleat::mandelbrot
