// Ends while a kernel that no driver has compiled before is pending. HOLDER says where the queue is.
#include <cleat/queue.hpp>

#include <cstdlib>
#include <random>

namespace {

bool holder_is(std::string_view place) {
    const char* holder = std::getenv("HOLDER");
    return holder != nullptr && holder == place;
}

std::optional<cleat::Queue> made_in_main;

const std::optional<cleat::Queue> global =
    holder_is("global") ? std::optional{cleat::Queue{cleat::Device::best()}} : std::nullopt;

void start_new_kernel(const cleat::Queue& queue) {
    const std::string flags = "-DSEED=" + std::to_string(std::random_device{}() / 2);
    const cleat::Program program{
        queue, R"(__kernel void say(__global int* out) { *out = SEED; printf("the kernel ran\n"); })", flags};
    queue.run(program.kernel("say"), 1, cleat::Buffer<int>{queue, 1});
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test
int main() {
    if (global) {
        start_new_kernel(*global);
    } else if (holder_is("made_in_main")) {
        start_new_kernel(made_in_main.emplace(cleat::Device::best()));
    } else {
        const cleat::Queue local{cleat::Device::best()};
        start_new_kernel(local);
        std::exit(0);
    }
}
