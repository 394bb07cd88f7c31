#include "core/access.hpp"
#include "flow/pipeline.hpp"

#include <cleat/run_streamed.hpp>

#include <algorithm>

namespace cleat {
namespace detail {

/// Turns the arguments of run_streamed() into arrays for the pipeline, and into a launch for each piece.
class StreamedLaunch {
public:
    explicit StreamedLaunch(std::span<const StreamedArgument> arguments) : arguments_{arguments} {
        for (const StreamedArgument& argument : arguments) {
            if (argument.target_ != nullptr && argument.target_->in_place) {
                const Target& target = *argument.target_;
                in_place_.push_back({.type = target.type,
                                     .count = target.memory.size() / target.type.size,
                                     .memory = target.memory});
                arrays_.push_back({&in_place_.back(), &target});
            } else if (argument.source_ != nullptr || argument.target_ != nullptr) {
                arrays_.push_back({argument.source_, argument.target_});
            }
        }
        require_separate_outputs();
    }

    std::span<const StreamedArray> arrays() const { return arrays_; }

    void enqueue(const Queue& queue, const Kernel& kernel, const Portion& piece,
                 std::span<const Region> regions) const {
        std::vector<Argument> bound;
        std::size_t array = 0;
        for (const StreamedArgument& argument : arguments_) {
            if (argument.source_ != nullptr || argument.target_ != nullptr) {
                bound.push_back(
                    {.kind = argument.target_ != nullptr ? Argument::Kind::view : Argument::Kind::const_view,
                     .type = arrays_[array].type(),
                     .region = &regions[array]});
                ++array;
            } else if (argument.piece_) {
                bound.push_back(argument_of(argument.piece_ == Piece::first ? piece.first : piece.count));
            } else {
                bound.push_back(argument.fixed_);
            }
        }
        Access::launch(queue, kernel, piece.count, bound);
    }

private:
    void require_separate_outputs() const {
        const auto overlap = [](std::span<const std::byte> one, std::span<const std::byte> other) {
            return std::less{}(one.data(), other.data() + other.size()) &&
                   std::less{}(other.data(), one.data() + one.size());
        };
        for (const StreamedArray& output : arrays_) {
            for (const StreamedArray& other : arrays_) {
                if (output.target != nullptr && &other != &output &&
                    overlap(output.target->memory, other.memory())) {
                    throw Error{ErrorKind::usage, "a Sink overlaps another array of the same streamed launch",
                                "to change an array, pass it once, as Sink::in_place()"};
                }
            }
        }
        if (std::ranges::count(arrays_, nullptr, &StreamedArray::target) == std::ssize(arrays_)) {
            throw Error{ErrorKind::usage, "a streamed launch has no Sink, so its results would be lost",
                        "pass its output as cleat::Sink{array}"};
        }
    }

    std::span<const StreamedArgument> arguments_;
    std::deque<Source> in_place_;
    std::vector<StreamedArray> arrays_;
};

} // namespace detail

void run_streamed(const Queue& queue, const Kernel& kernel, std::initializer_list<StreamedArgument> arguments,
                  const StreamOptions& options) {
    // The lanes have queues of their own, and a buffer among the arguments may still be being written.
    queue.finish();
    run_streamed(
        Team{queue}, [&](const Queue&) { return kernel; }, arguments, options);
}

void run_streamed(const Team& team, const std::function<Kernel(const Queue&)>& build,
                  std::initializer_list<StreamedArgument> arguments, const StreamOptions& options) {
    struct Built {
        std::mutex mutex;
        std::optional<Kernel> kernel;
    };
    std::deque<Built> kernels(team.devices().size());
    const detail::StreamedLaunch launch{arguments};
    const auto prepare = [&](const Queue& queue, std::size_t device) -> detail::PieceWork {
        Built& built = kernels[device];
        const std::scoped_lock lock{built.mutex};
        if (!built.kernel) {
            built.kernel = build(queue);
        }
        return [&launch, queue, kernel = *built.kernel](const detail::Portion& piece,
                                                        std::span<const detail::Region> regions) {
            launch.enqueue(queue, kernel, piece, regions);
        };
    };
    detail::stream_through(team, launch.arrays(), prepare, options.progress);
}

} // namespace cleat
