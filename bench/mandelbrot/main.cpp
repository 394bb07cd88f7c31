// The same iterations in cleat and in CUDA. `cleat mandelbrot --compare` has the race against one CPU core.
#include "apps/mandelbrot/renderer.hpp"
#include "cuda_loops.hpp"
#include "measure.hpp"

namespace cleat::bench {
namespace {

double median_of(const std::function<double()>& measure) {
    std::array<double, 5> samples{};
    std::ranges::generate(samples, measure);
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

void time_scene(mandelbrot::Renderer& renderer, unsigned side, unsigned limit, mandelbrot::Method method) {
    const mandelbrot::Scene scene{.viewport = mandelbrot::Viewport::around(-0.75, 0, 2.5, {side, side}),
                                  .iterations = limit,
                                  .samples = 1,
                                  .method = method,
                                  .skips_interior = false};
    const mandelbrot::Rendering first = renderer.render(scene);
    const double kernels = median_of(
        [&] { return std::chrono::duration<double>{renderer.render(scene).shares[0].busy}.count(); });
    const double whole = median_of([&] { return renderer.render(scene).time.count(); });
    std::vector<std::string> row{fmt::format("{} x {}, {}, {}", side, side, limit, name_of(method)),
                                 milliseconds(whole), milliseconds(kernels)};
    if constexpr (CLEAT_BENCH_CUDA) {
        for (const bool blocked : {true, false}) {
            const double peer = median_of([&] {
                const CudaRun run = run_cuda_loop(side, limit, uses_doubles(method), blocked);
                require(std::abs(static_cast<double>(run.inside) / static_cast<double>(first.inside()) - 1) <
                            1e-4,
                        "CUDA counts other pixels inside");
                return run.seconds;
            });
            row.push_back(fmt::format("{} ({})", milliseconds(peer), speed_ratio(kernels, peer)));
        }
    }
    print_row(row);
}

void run_mandelbrot() {
    mandelbrot::Renderer renderer{Queue{Device::best()}};
    print_header(renderer.devices().front().info().name,
                 {"pixels, iterations", "picture on the host", "cleat's kernels", "CUDA, the same loop",
                  "CUDA, the textbook loop"});
    for (const mandelbrot::Method method : {mandelbrot::Method::floats, mandelbrot::Method::doubles}) {
        time_scene(renderer, 1024, 1000, method);
        time_scene(renderer, 1024, 10'000, method);
        time_scene(renderer, 1024, 100'000, method);
        time_scene(renderer, 4096, 10'000, method);
    }
}

} // namespace
} // namespace cleat::bench

int main() {
    return cleat::bench::run_benchmark(cleat::bench::run_mandelbrot);
}
