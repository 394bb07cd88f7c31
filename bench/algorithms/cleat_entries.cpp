#include "tasks.hpp"

#include <cleat/cleat.hpp>

#include <random>

namespace cleat::bench {

Inputs make_inputs(std::size_t count) {
    Inputs inputs{Words(count), Words(count), Words(count)};
    std::mt19937_64 random{1};
    std::uint32_t stretch = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint64_t bits = random();
        stretch += bits % 16 == 0 ? 1 : 0;
        inputs.random[i] = static_cast<std::uint32_t>(bits >> 32);
        inputs.bytes[i] = (bits >> 8) % histogram_bins;
        inputs.stretches[i] = stretch;
    }
    return inputs;
}

Entries cleat_entries(const Queue& queue, const Inputs& inputs) {
    using Array = View<std::uint32_t>;
    const Array random = queue.upload(inputs.random).whole();
    const Array bytes = queue.upload(inputs.bytes).whole();
    const Array stretches = queue.upload(inputs.stretches).whole();
    const Array output = Buffer<std::uint32_t>{queue, random.size()}.whole();
    const Array keys = Buffer<std::uint32_t>{queue, random.size()}.whole();
    const View<std::uint64_t> counts = Buffer<std::uint64_t>{queue, histogram_bins}.whole();
    const auto returned = std::make_shared<std::uint64_t>();

    const auto finished = [=](const auto& work) {
        return [=] {
            work();
            queue.finish();
        };
    };
    const auto whole_output = [=] { return queue.download(output); };
    const auto counted_output = [=] { return queue.download(output.slice(0, *returned)); };
    const auto single_value = [=] { return Words{static_cast<std::uint32_t>(*returned)}; };
    const auto narrowed_counts = [=] {
        const std::vector wide = queue.download(counts);
        return Words(wide.begin(), wide.end());
    };
    const auto restore_pairs = [=] {
        queue.copy(random, keys);
        queue.copy(bytes, output);
    };
    return {
        {Task::transform, {finished([=] { transform(queue, random, output, "3 * x + 1"); }), whole_output}},
        {Task::reduce, {[=] { *returned = reduce(queue, random, 0, "a + b"); }, single_value}},
        {Task::argmin, {[=] { *returned = argmin(queue, random); }, single_value}},
        {Task::scan, {finished([=] { inclusive_scan(queue, random, output); }), whole_output}},
        {Task::copy_if, {[=] { *returned = copy_if(queue, random, output, "x % 2 != 0"); }, counted_output}},
        {Task::histogram,
         {finished([=] { histogram(queue, bytes, counts, 0, histogram_bins); }), narrowed_counts}},
        {Task::reduce_by_key,
         {[=] { *returned = reduce_by_key(queue, stretches, random, keys, output); }, counted_output}},
        {Task::sort, {finished([=] { sort(queue, output); }), whole_output, finished([=] {
                          queue.copy(random, output);
                      })}},
        {Task::sort_by_key,
         {finished([=] { sort_by_key(queue, keys, output); }), whole_output, finished(restore_pairs)}},
    };
}

} // namespace cleat::bench
