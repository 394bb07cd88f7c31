// The same iterations in cleat, in CUDA and on one scalar core.
#include "apps/mandelbrot/comparison.hpp"
#include "apps/mandelbrot/renderer.hpp"
#include "cuda_loops.hpp"
#include "measure.hpp"

namespace cleat::bench {
namespace {

using mandelbrot::Method;
using mandelbrot::Renderer;
using mandelbrot::Scene;

double median_of(const std::function<double()>& measure) {
    std::array<double, 9> samples{};
    std::ranges::generate(samples, measure);
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

/// With one sample a pixel and no shortcuts.
Scene plain_scene(unsigned side, unsigned limit, Method method) {
    return {.viewport = mandelbrot::Viewport::around(-0.75, 0, 2.5, {side, side}),
            .iterations = limit,
            .samples = 1,
            .method = method,
            .skips_interior = false};
}

void race_cuda(Renderer& renderer, unsigned side, unsigned limit, Method method) {
    const Scene scene = plain_scene(side, limit, method);
    const auto inside = static_cast<double>(renderer.render(scene).inside());
    const double kernels = median_of(
        [&] { return std::chrono::duration<double>{renderer.render(scene).shares[0].busy}.count(); });
    const double whole = median_of([&] { return renderer.render(scene).time.count(); });
    std::vector<std::string> row{fmt::format("{} x {}, {}, {}", side, side, limit, name_of(method)),
                                 milliseconds(whole), milliseconds(kernels)};
    for (const bool blocked : {true, false}) {
        if constexpr (CLEAT_BENCH_CUDA) {
            row.push_back(
                peer_time(kernels, median_of([&] {
                              const CudaRun cuda = run_cuda_loop(side, limit, uses_doubles(method), blocked);
                              require(std::abs(static_cast<double>(cuda.inside) / inside - 1) < 1e-4,
                                      "CUDA counts other pixels inside");
                              return cuda.seconds;
                          })));
        } else {
            row.emplace_back("not built");
        }
    }
    print_row(row);
}

void race_one_core(const Device& device) {
    print_header({"1024 x 1024, 1000", "Picture on the host", "One scalar core"});
    for (const Method method : {Method::floats, Method::doubles}) {
        const std::vector timings = mandelbrot::compare(plain_scene(1024, 1000, method), {device}, {}, {});
        const double seconds = timings[1].time.count();
        print_row({std::string{name_of(method)}, milliseconds(seconds),
                   peer_time(seconds, timings[0].time.count())});
    }
}

} // namespace

void run(const Queue& queue, const Arguments& /*arguments*/) {
    race_one_core(queue.device());
    if (on_cpu(queue)) {
        return;
    }
    Renderer renderer{queue, {.timing = true}};
    print_header({"Pixels, iterations", "Picture on the host", "cleat's kernel", "CUDA, the same loop",
                  "CUDA, the textbook loop"});
    for (const Method method : {Method::floats, Method::doubles}) {
        race_cuda(renderer, 1024, 1000, method);
        race_cuda(renderer, 1024, 10'000, method);
        race_cuda(renderer, 1024, 100'000, method);
        race_cuda(renderer, 4096, 10'000, method);
    }
}

} // namespace cleat::bench
