#include "algorithms/common/chain.hpp"
#include "algorithms/common/outcome.hpp"
#include "algorithms/expressions/sizes.hpp"
#include "algorithms/sort/sorting.hpp"
#include "base/units.hpp"
#include "collect.cl.hpp"
#include "narrow.cl.hpp"

#include <cleat/top_k.hpp>

#include <fmt/format.h>

namespace cleat::detail {
namespace {

/// The search for the key that a sort would put at some index.
class Narrowing {
public:
    Narrowing(const Bindings& bindings, const ValueType& key, std::uint64_t count, bool descending)
        : key_{moved_as(key)}, count_{count}, passes_{(8 * key.size + digit_bits - 1) / digit_bits},
          program_{
              bindings,
              kernels::narrow,
              {&Tuning::extreme, Traversal::stripes, bindings.widest_streamed(batched_size(key)), count}},
          progress_{bindings.queue(), bindings.algorithm(), uint64_type, 2 * passes_} {
        program_.define_order(key, descending);
        program_.define("DIGIT_BITS", digit_bits);
        program_.use_packs({.type = key_});
        program_.build();
    }

    /// Also writes the key to `result`, unless that is empty.
    void run(std::uint64_t n, const Region& result) const {
        const Shares shares = program_.shares();
        Zeros counts{program_.queue(), program_.algorithm(),
                     counter_words + (std::uint64_t{2} << digit_bits)};
        for (std::uint64_t pass = 0; pass < passes_; ++pass) {
            if (pass > 0) {
                counts.take_next();
            }
            program_.run("narrow", shares.groups,
                         {count_, shares.tiles, n, pass, &counts, &progress_, result.size() != 0 ? 1U : 0U,
                          TypedRegion{result, key_}});
        }
    }

    /// The key's rank, and the number of keys below it.
    TypedRegion found() const {
        return {progress_.region().slice(2 * passes_ - 2, 2, uint64_type.size), uint64_type};
    }

private:
    static constexpr std::uint64_t digit_bits = 11;

    ValueType key_;
    std::uint64_t count_;
    std::uint64_t passes_;
    TiledProgram program_;
    ScratchArray progress_;
};

} // namespace

void nth_element(const Queue& queue, const TypedInput& input, std::uint64_t n, const SortOptions& options,
                 const Destination& result) {
    constexpr std::string_view algorithm = "nth_element";
    const std::uint64_t count = common_size(algorithm, {{"input", input}});
    if (n >= count) {
        throw Error{fmt::format("nth_element: 'n' is {}, but 'input' has {}", base::with_commas(n),
                                base::counted(count, "element")),
                    "the first element has the index 0"};
    }
    Bindings bindings{queue, algorithm};
    bindings.add_input_as(moved_as(input.type), "input", input, count);
    Outcome key{bindings, result};
    Narrowing{bindings, input.type, count, options.descending}.run(n, key.element().region);
    key.deliver();
}

void top_k(const Queue& queue, const TypedInput& input, const TypedRegion& output,
           const std::optional<TypedRegion>& indexes, const TopOptions& options) {
    constexpr std::string_view algorithm = "top_k";
    const std::uint64_t count = common_size(algorithm, {{"input", input}});
    if (output.size() > count) {
        throw Error{fmt::format("top_k: 'output' has {}, but 'input' has only {}",
                                base::counted(output.size(), "element"), base::with_commas(count)),
                    "slice() the output"};
    }
    const TypedRegion places = indexes.value_or(TypedRegion{.type = uint32_type});
    if (indexes) {
        common_size(algorithm, {{"output", output}, {"indexes", places}});
        require_range(algorithm, {"indexes", places}, count - std::min<std::uint64_t>(count, 1),
                      "the last index of 'input'");
    }
    Bindings bindings{queue, algorithm};
    bindings.add_input_as(moved_as(input.type), "input", input, count);
    bindings.require_outputs({{"output", output}, {"indexes", places}});
    if (output.size() == 0) {
        return;
    }
    const SortOptions order{.descending = !options.lowest};
    const Narrowing last{bindings, input.type, count, order.descending};
    last.run(output.size() - 1, {});

    TiledProgram program{
        bindings, kernels::collect, {&Tuning::top_k, Traversal::runs, input.type.size, count}};
    program.define_order(input.type, order.descending);
    program.define("CARRY", program.index_type() == uint64_type ? "ulong2" : "uint2");
    program.define("PLACE", places.type);
    program.define("HAS_INDEXES", indexes ? 1 : 0);
    program.use_packs({.type = moved_as(input.type)});
    run_chained(program, 2 * program.index_type().size, {count, last.found()},
                {as_moved(output), places, output.size()});
    sort_with_values(queue, algorithm, output, indexes, order, sort_whole);
}

} // namespace cleat::detail
