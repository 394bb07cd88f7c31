// Uses every public name of cleat 0.1.0, and prints each expectation that does not hold.
#include "basics.cl.hpp"
#include "streamed.cl.hpp"

#include <cleat/buffer.hpp>
#include <cleat/cleat.hpp>
#include <cleat/context.hpp>
#include <cleat/copy_if.hpp>
#include <cleat/device.hpp>
#include <cleat/error.hpp>
#include <cleat/event.hpp>
#include <cleat/expression.hpp>
#include <cleat/grid.hpp>
#include <cleat/histogram.hpp>
#include <cleat/host_access.hpp>
#include <cleat/integer.hpp>
#include <cleat/native.hpp>
#include <cleat/program.hpp>
#include <cleat/progress.hpp>
#include <cleat/queue.hpp>
#include <cleat/reduce.hpp>
#include <cleat/reduce_by_key.hpp>
#include <cleat/run_streamed.hpp>
#include <cleat/scan.hpp>
#include <cleat/sort.hpp>
#include <cleat/stream.hpp>
#include <cleat/sum.hpp>
#include <cleat/team.hpp>
#include <cleat/transform.hpp>

#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <algorithm>
#include <atomic>
#include <complex>
#include <iostream>
#include <numeric>
#include <sstream>

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define EXPECT_ERROR(...) expect(throws<cleat::Error>([&] { (void)(__VA_ARGS__); }), #__VA_ARGS__, __LINE__)

namespace {

using namespace std::chrono_literals;
using Ints = std::vector<int>;
using Floats = std::vector<float>;
using Counts = std::vector<std::uint64_t>;

int failures = 0;

void expect(bool holds, const char* text, int line) {
    if (!holds) {
        std::cout << "line " << line << ": " << text << '\n';
        ++failures;
    }
}

template <typename Exception, typename Action>
bool throws(Action action) {
    try {
        action();
    } catch (const Exception&) {
        return true;
    }
    return false;
}

template <typename... Types>
constexpr bool are_copyable = (std::copyable<Types> && ...);

template <typename... Types>
constexpr bool are_move_only = ((std::is_nothrow_move_constructible_v<Types> && !std::copyable<Types>)&&...);

static_assert(are_copyable<cleat::Device, cleat::DeviceInfo, cleat::Context, cleat::Queue, cleat::Program,
                           cleat::Kernel, cleat::Event, cleat::View<int>, cleat::Mapping<int>, cleat::Team,
                           cleat::Grid, cleat::Integer, cleat::Expression, cleat::Stream<int>,
                           cleat::Sink<int>, cleat::Error, cleat::Cancelled>);
static_assert(are_move_only<cleat::Buffer<int>, cleat::Download<int>>);
static_assert(std::is_same_v<cleat::SumOf<float>, double> &&
              std::is_same_v<cleat::SumOf<int>, cleat::Integer>);
static_assert(std::is_same_v<cleat::Progress, std::function<bool(std::uint64_t, std::uint64_t)>>);
static_assert(std::is_same_v<cleat::Team::Work, std::function<void(std::uint64_t, std::uint64_t)>>);
static_assert(std::is_same_v<decltype(kernels::basics), const std::string_view>);

constexpr cleat::Grid plane = cleat::Grid{10, 7U}.in_groups_of(4, 2).rounded_up();
static_assert(plane.dimensions() == 2 && plane.has_group() && plane.items() == cleat::Grid::Shape{12, 8, 1});
static_assert(cleat::Grid{2, 4, 8}.in_groups_of(1, 2, 4).group()[2] == 4);
static_assert(!cleat::Grid{5L}.has_group() && cleat::Grid{5}.in_groups_of(4).rounded_up().items()[0] == 8);

void errors() {
    struct OwnError : cleat::Error {
        using Error::Error;
    };
    const cleat::Error full{"cause", "next step", CL_OUT_OF_RESOURCES};
    const std::runtime_error& base = full;
    EXPECT(std::string{base.what()} == "cause\n  help: next step" && full.status() == CL_OUT_OF_RESOURCES);
    EXPECT(OwnError{"cause"}.status() == 0 && std::string{cleat::Error{"cause", {}, -1}.what()} == "cause");
    EXPECT(cleat::Error{"cause", "next step"}.status() == 0);
    EXPECT(throws<cleat::Error>([] { throw cleat::Cancelled{}; }));
    EXPECT_ERROR(cleat::Grid{-1});
}

void integers() {
    const cleat::Integer large = UINT64_MAX;
    std::ostringstream text;
    text << cleat::Integer{-7};
    EXPECT(text.str() == "-7" && large.to_string() == "18446744073709551615" && large.to_double() == 0x1p64);
    EXPECT(cleat::Integer{} == 0 && cleat::Integer{3}.to_int64() == 3 && large > 3 && large != 3);
    EXPECT_ERROR(large.to_int64());
}

void devices() {
    // Each value is in the place that its member had.
    const cleat::DeviceInfo placed{"name", "vendor", "platform",  "version", "driver", cleat::DeviceKind::gpu,
                                   1,      2,        3,           4,         5,        6,
                                   7,      8,        {9, 10, 11}, true,      false,    true,
                                   false,  true};
    EXPECT(placed.name == "name" && placed.vendor == "vendor" && placed.platform == "platform" &&
           placed.version == "version" && placed.driver_version == "driver");
    EXPECT(placed.compute_units == 1 && placed.clock_mhz == 2 && placed.memory == 3 &&
           placed.max_buffer == 4 && placed.max_constant_buffer == 5 && placed.local_memory == 6 &&
           placed.view_alignment == 7 && placed.max_group_size == 8 && placed.max_group_shape[2] == 11);
    EXPECT(placed.has_doubles && !placed.has_float_subnormals && placed.has_fma &&
           !placed.shares_host_memory && placed.has_watchdog);
    EXPECT(placed.kind != cleat::DeviceKind::accelerator &&
           cleat::DeviceInfo{}.kind == cleat::DeviceKind::cpu);

    const cleat::Device best = cleat::Device::best();
    const std::vector<cleat::Device> all = cleat::Device::all();
    EXPECT(std::ranges::count(all, best) == 1 && cleat::Device{best.native()} == best);
    EXPECT(cleat::Device::select("all") == all && cleat::Device::select("0").front() == all.front());
    EXPECT(cleat::Device::select("").front() == best && best.info().memory > 0);
    EXPECT_ERROR(cleat::Device::select("no such device"));
}

void contexts() {
    const cleat::Device device = cleat::Device::best();
    const cleat::Context context{device, {.memory_limit = 1 << 20}};
    const cleat::Queue queue{context, {.timing = true}};
    const cleat::Buffer<char> bytes{queue, 1000};
    EXPECT(context.memory_limit() == 1 << 20 && context.memory_in_use() >= 1000 &&
           context.device() == device);
    EXPECT(cleat::Context{device, cleat::ContextOptions{4096}}.memory_limit() == 4096);
    EXPECT(cleat::Context{device}.memory_limit() == cleat::Context{device, {}}.memory_limit());
    EXPECT(cleat::Context{context.native(), device}.native() == queue.context().native());
    EXPECT(cleat::Queue{queue.native()}.device() == cleat::Queue{device, cleat::QueueOptions{true}}.device());
    EXPECT_ERROR(cleat::Buffer<char>{queue, 2 << 20});

    const cleat::Kernel number = cleat::Program{queue, kernels::basics}.kernel("number");
    const cleat::Buffer<int> values{queue, 4};
    const cleat::Event event = queue.submit(number, 4, values, 1);
    const cleat::Queue second{queue.context()};
    second.wait_for(event);
    EXPECT(second.download(values) == Ints{1, 2, 3, 4});
    cleat::Event{event.native()}.wait();
    const std::chrono::nanoseconds duration = event.duration();
    EXPECT(duration >= 0ns && event.done() && cleat::Event{}.done());
    const cleat::Event mark = queue.mark();
    queue.finish();
    EXPECT(mark.done());
}

void buffers(const cleat::Queue& queue) {
    cleat::Buffer<int> values;
    EXPECT(values.empty() && values.native() == nullptr && cleat::View<const int>{}.size() == 0);
    values = queue.upload(Ints{1, 2, 3, 4});
    const cleat::View<const int> middle = values.slice(1, 2);
    EXPECT(middle.offset() == 1 && middle.whole().size() == 4 && middle.as<const char>().size() == 8);
    EXPECT_ERROR(values.slice(3, 2));

    const int pair[] = {7, 8};
    queue.write(values.slice(0, 2), pair);
    queue.copy(queue.upload(std::array{9}), values.slice(3, 1));
    std::array<int, 2> read{};
    queue.read(middle, read);
    EXPECT(read == std::array{8, 3} && queue.download(queue.upload(pair)) == Ints{7, 8});
    {
        const cleat::Mapping<int> mapped = queue.map(values);
        mapped[2] = 5;
        EXPECT(mapped.size() == 4 && mapped.data() == mapped.begin() && mapped.end()[-1] == 9);
    }
    EXPECT(queue.map(middle)[1] == 5);
    cleat::Download<int> download = queue.start_download(cleat::Buffer<int>::adopt(queue, values.native()));
    download.event().wait();
    EXPECT(std::move(download).get() == Ints{7, 8, 5, 9});
}

void programs(const cleat::Queue& queue) {
    const std::string source = "__kernel void put(__global int* out) { out[0] = VALUE; }";
    const cleat::Program program{queue, source, "-D VALUE=3"};
    const cleat::Kernel put = cleat::Program{queue, program.native()}.kernel("put");
    const cleat::Buffer<int> out{queue, 1};
    queue.run(cleat::Kernel{queue, put.native()}, 1, out);
    EXPECT(queue.download(out) == Ints{3} && put.name() == "put" && put.max_group_size() >= 1);
    EXPECT(program.kernel_names() == std::vector<std::string>{"put"});
    EXPECT(cleat::Program::from_file(queue, "basics.cl").kernel_names().size() == 5);
    EXPECT_ERROR(cleat::Program::from_file(queue, "absent.cl", "-D VALUE=3"));
    EXPECT_ERROR(program.kernel("absent"));
}

void arguments(const cleat::Queue& queue) {
    struct Line {
        float slope;
        int offset;
    };
    struct Gain {
        float value;
    };
    class Metres {
    public:
        explicit Metres(double value) : value_{value} {}

    private:
        double value_;
    };
    enum class Choice { fourth = 4 };

    const cleat::Program program{queue, kernels::basics};
    const cleat::Buffer<float> out{queue, 1};
    const auto table = queue.upload(Floats{0, 1});
    queue.run(program.kernel("take_each_kind"), cleat::Grid{1, 1, 1}, out, cleat::View<const float>{table},
              cleat::Local<float>{1}, Line{2, 8}, cl_float4{{0, 0, 0, 16}}, std::array<float, 4>{32},
              Gain{64}, 128L, Choice::fourth);
    EXPECT(queue.download(out) == Floats{255} && cleat::Local<int>{.count = 3U}.count == 3);

    const cleat::Buffer<double> wide{queue, 1};
    queue.run(program.kernel("take_double"), 1, wide, Metres{2.5});
    EXPECT(queue.download(wide).front() == 2.5);
    queue.run(program.kernel("take_double"), 1, wide.native(), std::chrono::duration<double>{1.5});
    EXPECT(queue.download(wide).front() == 1.5);
    EXPECT_ERROR(queue.run(program.kernel("take_double"), 1, wide, 1.5F));

    queue.run(program.kernel("add_lanes"), 1, queue.upload(std::vector{std::complex<float>{1, 2}}), out);
    EXPECT(queue.download(out) == Floats{3});
    queue.run(program.kernel("add_lanes"), 1, table, out);
    EXPECT(queue.download(out) == Floats{1});

    cl_context context = queue.context().native();
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 2, 1};
    Floats pixels{0, 1, 2, 3, 4, 5, 6, 7};
    cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), nullptr);
    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr);
    queue.run(program.kernel("read_pixel"), 1, image, sampler, out);
    EXPECT(queue.download(out) == Floats{5});
    clReleaseSampler(sampler);
    clReleaseMemObject(image);
}

void slices(const cleat::Queue& queue) {
    const cleat::Kernel number = cleat::Program{queue, kernels::basics}.kernel("number");
    const cleat::Buffer<int> out{queue, 4096};
    const cleat::Grid grid = cleat::Grid{out.size()}.in_groups_of(16);
    std::uint64_t told = 0;
    const cleat::Progress note = [&](std::uint64_t done, std::uint64_t total) {
        told = done;
        return total == 4096;
    };
    queue.run_sliced({.budget = 100ms, .progress = note}, number, grid, out, 1);
    EXPECT(told == 4096 && queue.download(out).back() == 4096);
    queue.run_sliced({}, number, grid, out, 2);
    EXPECT(queue.download(out).back() == 4097 && cleat::Slicing{}.budget == 200ms);
    const cleat::Slicing stop{1ns, [](std::uint64_t, std::uint64_t) { return false; }};
    EXPECT(throws<cleat::Cancelled>([&] { queue.run_sliced(stop, number, grid, out, 0); }));
}

/// Every way to give a value that had its meaning in 0.1.0.
void values(const cleat::Queue& queue) {
    enum Plain { three = 3 };
    struct Seven {
        operator int() const { return 7; }
    };
    const cleat::Buffer<int> ints{queue, 2};
    const auto filled = [&](auto value) {
        cleat::fill(queue, ints, value);
        return queue.download(ints).back();
    };
    EXPECT(filled(-1) == -1 && filled(std::size_t{2}) == 2 && filled(three) == 3 && filled(4.0) == 4);
    EXPECT(filled(true) == 1 && filled('a') == 97 && filled(Seven{}) == 7);
    EXPECT(filled(std::integral_constant<int, 8>{}) == 8);
    cleat::fill(queue, ints, {});
    EXPECT(queue.download(ints) == Ints{0, 0});
    cleat::fill<int>(queue, ints, {5});
    EXPECT(cleat::reduce(queue, ints, {}, "a + b") == 10 &&
           cleat::reduce<int>(queue, ints, 1U, "a + b") == 11);
    cleat::iota(queue, ints);
    EXPECT(queue.download(ints) == Ints{0, 1});
    cleat::iota<int>(queue, ints, three);
    EXPECT(queue.download(ints) == Ints{3, 4});
    EXPECT_ERROR(cleat::iota(queue, ints, INT32_MAX));

    const cleat::Buffer<float> floats{queue, 1};
    cleat::fill(queue, floats, 0.1);
    EXPECT(queue.download(floats) == Floats{0.1F});
    cleat::fill(queue, floats, 2);
    EXPECT(queue.download(floats) == Floats{2});
}

void algorithms(const cleat::Queue& queue) {
    const auto numbers = queue.upload(Ints{3, 1, 4, 1, 5});
    const cleat::View<const int> input = numbers;
    const cleat::Buffer<int> out{queue, 5};

    cleat::transform(queue, input, out, cleat::Expression{std::string{"k * x + i"}}.with("k", 2));
    EXPECT(queue.download(out) == Ints{6, 3, 10, 5, 14});
    cleat::transform(queue, numbers, out, out, std::string_view{"y - x"});
    EXPECT(queue.download(out) == Ints{3, 2, 6, 4, 9});
    EXPECT(cleat::copy_if(queue, numbers, out, "x > 2") == 3 &&
           queue.download(out.slice(0, 3)) == Ints{3, 4, 5});

    static_assert(std::is_same_v<decltype(cleat::reduce(queue, input, 0L, "a + b")), int>);
    EXPECT(cleat::argmin(queue, input) == 1 && cleat::argmax(queue, numbers) == 4);
    EXPECT(cleat::minimum(queue, numbers) == 1 && cleat::maximum(queue, input) == 5);

    cleat::inclusive_scan(queue, input, out);
    EXPECT(queue.download(out) == Ints{3, 4, 8, 9, 14});
    cleat::exclusive_scan(queue, numbers, out, 10);
    EXPECT(queue.download(out) == Ints{10, 13, 14, 18, 19});
    cleat::exclusive_scan(queue, numbers, out, {}, "max(a, b)");
    EXPECT(queue.download(out) == Ints{0, 3, 3, 4, 4});
    cleat::inclusive_scan(queue, numbers, out, "max(a, b)");
    EXPECT(queue.download(out) == Ints{3, 3, 4, 4, 5});

    const cleat::Buffer<int> keys{queue, 3};
    const cleat::Buffer<int> totals{queue, 3};
    EXPECT(cleat::reduce_by_key(queue, out, input, keys, totals) == 3 &&
           queue.download(totals) == Ints{4, 5, 5});
    EXPECT(cleat::reduce_by_key(queue, out, input, keys, totals, "max(a, b)") == 3 &&
           queue.download(totals) == Ints{3, 4, 5});

    const cleat::Buffer<std::uint64_t> counts{queue, 2};
    cleat::histogram(queue, input, counts, 0, 8L);
    EXPECT(queue.download(counts) == Counts{3, 2});
    cleat::histogram<int>(queue, numbers, counts, {}, 4);
    EXPECT(queue.download(counts) == Counts{2, 2});

    cleat::iota(queue, out);
    cleat::sort_by_key(queue, numbers, out);
    EXPECT(queue.download(out) == Ints{1, 3, 0, 2, 4});
    cleat::sort_by_key(queue, numbers, out, cleat::SortOptions{true});
    EXPECT(queue.download(out) == Ints{4, 2, 0, 1, 3});
    cleat::sort(queue, numbers);
    EXPECT(queue.download(numbers) == Ints{1, 1, 3, 4, 5});
    cleat::sort(queue, numbers, {.descending = true});
    EXPECT(queue.download(numbers) == Ints{5, 4, 3, 1, 1});

    EXPECT(cleat::sum(queue, input) == 14 && cleat::dot(queue, numbers, input) == 52);
    EXPECT(cleat::sum(queue, queue.upload(Floats{1e30F, 1, -1e30F})) == 1.0);
}

void streams(const cleat::Queue& queue) {
    const Ints x{1, 2, 3};
    const cleat::Stream in_memory{x};
    const cleat::Stream<int> anywhere{3, [](std::uint64_t first, std::span<int> room) {
                                          std::iota(room.begin(), room.end(), static_cast<int>(first));
                                      }};
    int left = 4;
    const cleat::Stream<int> in_order{[&](std::span<int> room) -> std::size_t {
        room[0] = left;
        return left > 0 && left-- > 0 ? 1 : 0;
    }};
    std::uint64_t told = 0;
    const cleat::StreamOptions options{[&](std::uint64_t done, std::uint64_t) { return (told = done) <= 3; }};
    EXPECT(cleat::sum(queue, in_memory, options) == 6 && told == 3 && cleat::sum(queue, in_order) == 10);
    EXPECT(cleat::dot(queue, in_memory, anywhere) == 8);
    EXPECT(cleat::dot(queue, cleat::Stream<int>{std::span{x}}, in_memory, {.progress = {}}) == 14);
    EXPECT(cleat::sum(queue, cleat::Stream{Ints{4, 5}}) == 9);

    const auto build = [](const cleat::Queue& own) {
        return cleat::Program{own, pieces::streamed}.kernel("blend");
    };
    Ints y{10, 20, 30};
    Ints z(3);
    cleat::run_streamed(queue, build(queue),
                        {in_memory, cleat::Sink<int>::in_place(y), cleat::Sink{z}, cleat::Local<int>{1}, 2,
                         cleat::Piece::first, cleat::Piece::size});
    EXPECT(y == Ints{12, 24, 36} && z == Ints{0, 1, 2});

    Ints written(3);
    const cleat::Sink<int> writer{[&](std::uint64_t first, std::span<const int> results) {
        std::ranges::copy(results, written.data() + first);
    }};
    cleat::run_streamed(cleat::Team{queue.device()}, build,
                        {anywhere, cleat::Sink<int>::in_place(y), writer, cleat::Local<int>{1}, -1,
                         cleat::StreamedArgument{cleat::Piece::first}, cleat::Piece::size},
                        options);
    EXPECT(y == Ints{12, 23, 34} && written == z);
}

void teams(const cleat::Queue& queue) {
    const cleat::Device device = queue.device();
    std::atomic<std::uint64_t> covered = 0;
    const auto prepare = [&](const cleat::Queue&) -> cleat::Team::Work {
        return [&](std::uint64_t first, std::uint64_t count) { covered += first % 10 == 0 ? count : 0; };
    };
    const auto least = [](const cleat::Device&) -> std::uint64_t { return 20; };
    const auto go_on = [](std::uint64_t, std::uint64_t) { return true; };
    const cleat::Team alone = queue;
    EXPECT(alone.split(95, prepare, {10, least, go_on}) == Counts{95} && covered == 95);
    EXPECT(alone.split(1, prepare) == Counts{1} && alone.devices().front() == device);
    EXPECT(cleat::Team{cleat::Device::all()}.devices().size() == cleat::Device::all().size());
    EXPECT(cleat::Team{{device}, {.memory_limit = 1 << 20, .warn = {}}}.devices().size() == 1);

    int warnings = 0;
    const cleat::Team pair{std::vector{device, device},
                           {std::nullopt, [&](const std::string&) { ++warnings; }}};
    std::atomic<bool> has_failed = false;
    const auto fail_once = [&](const cleat::Queue& own) {
        if (!has_failed.exchange(true)) {
            throw cleat::Error{"the device is gone", {}, CL_OUT_OF_RESOURCES};
        }
        return prepare(own);
    };
    covered = 0;
    pair.split(1000, fail_once, {.grain = 10, .least = least, .progress = go_on});
    EXPECT(covered == 1000 && warnings == 1);
}

} // namespace

int main() {
    const cleat::Queue queue{cleat::Device::best()};
    for (const auto part : {errors, integers, devices, contexts}) {
        part();
    }
    for (const auto part : {buffers, programs, arguments, slices, values, algorithms, streams, teams}) {
        part(queue);
    }
    std::cout << failures << " failures\n";
    return failures == 0 ? 0 : 1;
}
