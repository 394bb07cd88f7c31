#include "runner/kernel_run.hpp"

#include "io/words.hpp"
#include "runner/arrays.hpp"
#include "runner/bindings.hpp"
#include "runner/values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::runner {
namespace {

Kernel build_requested_kernel(const Queue& queue, const Request& request) {
    std::string flags;
    for (const std::string& define : request.defines) {
        flags += " -D" + define;
    }
    const Program program = Program::from_file(queue, request.source_path, flags);
    const std::vector<std::string> names = program.kernel_names();
    if (names.empty()) {
        throw Error{fmt::format("'{}' has no kernel", request.source_path), "is __kernel missing?"};
    }
    const auto chosen = std::ranges::find_if(names, [&](const std::string& name) {
        return request.kernel.empty() || request.kernel == name || request.kernel == name_as_written(name);
    });
    if (request.kernel.empty() ? names.size() > 1 : chosen == names.end()) {
        std::vector<std::string> choices(names.size());
        std::ranges::transform(names, choices.begin(), name_as_written);
        throw Mismatch{
            fmt::format("'{}' has {}; choose among these with --kernel: {}", request.source_path,
                        request.kernel.empty() ? "several kernels" : "no kernel '" + request.kernel + "'",
                        fmt::join(choices, ", "))};
    }
    return program.kernel(*chosen);
}

std::optional<std::chrono::nanoseconds> duration_of(const Event& launch) try {
    return launch.duration();
} catch (const Error& error) {
    constexpr int has_no_clock = -7; // CL_PROFILING_INFO_NOT_AVAILABLE
    if (error.status() != has_no_clock) {
        throw;
    }
    return std::nullopt;
}

std::uint64_t work_items_of(const Grid& grid) {
    return grid.items()[0] * grid.items()[1] * grid.items()[2];
}

class KernelRun {
public:
    KernelRun(const Queue& queue, const Request& request)
        : queue_{queue}, request_{request}, kernel_{build_requested_kernel(queue, request)},
          signature_{as_written(kernel_.signature(), request)} {}

    Outcome run() {
        check_bindings(request_, signature_);
        for (const InputFile& input : request_.inputs) {
            const Parameter& parameter =
                *std::ranges::find(signature_.parameters, input.parameter, &Parameter::name);
            arrays_[input.parameter] = read_kernel_array(input, *parameter.type, outcome_.warnings);
        }
        const Grid grid = choose_grid();
        ArgumentList arguments;
        for (const Parameter& parameter : signature_.parameters) {
            add_argument(arguments, parameter);
        }

        warn_of_short_inputs(grid);

        const Event launch = queue_.submit(kernel_, grid, arguments);
        outcome_.kernel = signature_.kernel;
        outcome_.duration = duration_of(launch);
        for (const auto& [name, path] : request_.outputs) {
            queue_.read(buffers_.at(name), arrays_.at(name).bytes);
            warn_of_missed_tail(name, work_items_of(grid));
        }
        for (const auto& [name, path] : request_.outputs) {
            write_kernel_array(path, arrays_.at(name));
        }
        return outcome_;
    }

private:
    const KernelArray* first_input() const {
        return request_.inputs.empty() ? nullptr : &arrays_.at(request_.inputs.front().parameter);
    }

    Grid in_groups(const Grid& grid, std::span<const std::uint64_t> sizes) const {
        if (sizes.size() < grid.dimensions()) {
            reject(signature_,
                   fmt::format("a range of {} needs as many group sizes: give them in --group, as in 16,16",
                               io::counted(grid.dimensions(), "dimension")));
        }
        return sizes.size() == 1   ? grid.in_groups_of(sizes[0])
               : sizes.size() == 2 ? grid.in_groups_of(sizes[0], sizes[1])
                                   : grid.in_groups_of(sizes[0], sizes[1], sizes[2]);
    }

    Grid choose_grid() {
        std::vector<std::uint64_t>& range = outcome_.range = request_.range;
        if (range.empty() && first_input() == nullptr) {
            reject(signature_, "with no --in to take the number of work-items from, give it with --range");
        }
        if (range.empty()) {
            range = {first_input()->size()};
        }
        const Grid grid = range.size() == 1   ? Grid{range[0]}
                          : range.size() == 2 ? Grid{range[0], range[1]}
                                              : Grid{range[0], range[1], range[2]};
        const std::optional<Grid::Shape>& required = kernel_.required_group();
        if (request_.group.empty() && !required) {
            return grid;
        }
        const Grid grouped =
            request_.group.empty() ? in_groups(grid, *required) : in_groups(grid, request_.group);
        if (const Grid::Shape whole = grouped.rounded_up().items(); whole != grid.items()) {
            const auto along_axes = [&](const Grid::Shape& shape) {
                return std::span{shape}.first(grid.dimensions());
            };
            reject(signature_,
                   fmt::format(
                       "the range {} is not a multiple of the group {}: give --range {}, and let the extra "
                       "work-items return early",
                       fmt::join(along_axes(grid.items()), " x "),
                       fmt::join(along_axes(grouped.group()), " x "), fmt::join(along_axes(whole), ",")));
        }
        return grouped;
    }

    void add_argument(ArgumentList& arguments, const Parameter& parameter) {
        const DataType& type = *parameter.type;
        if (parameter.space == Space::local) {
            arguments.add_local(type, request_.locals.at(parameter.name));
            return;
        }
        if (parameter.space == Space::value) {
            const std::string& text = request_.values.at(parameter.name);
            const auto& value = values_[parameter.name] = parse_value(text, type);
            if (!value) {
                reject(signature_, fmt::format("--set gives '{}' to '{}', which is no {}", text,
                                               describe(parameter), describe(type)));
            }
            arguments.add_value(type, *value);
            return;
        }
        const auto [place, is_new] = arrays_.try_emplace(parameter.name, KernelArray{type});
        KernelArray& array = place->second;
        array.shape = is_new ? shape_of_output(parameter.name) : array.shape;
        const std::uint64_t elements = io::elements_in(array.shape);
        if (elements > UINT64_MAX / type.size) {
            throw Error{ErrorKind::memory,
                        fmt::format("cannot allocate an array of {} with the shape {} for '{}'",
                                    describe(type), io::format_shape(array.shape), parameter.name)};
        }
        const Buffer<std::byte>& buffer = buffers_[parameter.name] = {queue_, elements * type.size};
        array.bytes.resize(buffer.size());
        queue_.write(buffer, array.bytes);
        arguments.add_buffer(type, buffer);
    }

    io::Shape shape_of_output(const std::string& name) const {
        if (request_.lengths.contains(name)) {
            return request_.lengths.at(name);
        }
        // The first dimension of a range changes fastest, like an array's last axis.
        return first_input() != nullptr ? first_input()->shape
                                        : io::Shape{outcome_.range.rbegin(), outcome_.range.rend()};
    }

    bool is_given_as_integer(std::uint64_t count) const {
        return std::ranges::any_of(signature_.parameters, [&](const Parameter& parameter) {
            return parameter.space == Space::value && !traits_of(*parameter.type->scalar).is_floating &&
                   values_.at(parameter.name) == parse_value(std::to_string(count), *parameter.type);
        });
    }

    /// A range that the user chose may be meant to exceed an input: where the kernel is told the input's
    /// length, or where it has several dimensions and no input is longer.
    void warn_of_short_inputs(const Grid& grid) {
        const std::uint64_t work_items = work_items_of(grid);
        for (const InputFile& input : request_.inputs) {
            const std::uint64_t size = arrays_.at(input.parameter).size();
            const bool is_longest = std::ranges::all_of(request_.inputs, [&](const InputFile& other) {
                return arrays_.at(other.parameter).size() <= size;
            });
            const bool is_meant = !request_.range.empty() &&
                                  (is_given_as_integer(size) || (grid.dimensions() > 1 && is_longest));
            if (size < work_items && !is_meant) {
                outcome_.warnings.push_back(
                    fmt::format("'{}' has only {} from '{}', and the launch has {}: if each reads its own "
                                "element, the result is garbage; --check tells",
                                input.parameter, io::counted(size, "element"), input.path,
                                io::counted(work_items, "work-item")));
            }
        }
    }

    void warn_of_missed_tail(const std::string& name, std::uint64_t work_items) {
        const KernelArray& array = arrays_.at(name);
        const bool was_read = std::ranges::count(request_.inputs, name, &InputFile::parameter) > 0;
        if (was_read || request_.lengths.contains(name) || work_items >= array.size()) {
            return;
        }
        if (std::ranges::all_of(std::span{array.bytes}.subspan(work_items * array.type.size),
                                [](std::byte byte) { return byte == std::byte{}; })) {
            outcome_.warnings.push_back(fmt::format("elements {}..{} of '{}' are still zero, and the launch "
                                                    "had only {}: raise --range, or give --length",
                                                    work_items, array.size() - 1, name,
                                                    io::counted(work_items, "work-item")));
        }
    }

    const Queue& queue_;
    const Request& request_;
    Kernel kernel_;
    Signature signature_;
    std::map<std::string, KernelArray> arrays_;
    std::map<std::string, Buffer<std::byte>> buffers_;
    std::map<std::string, std::optional<std::vector<std::byte>>> values_;
    Outcome outcome_;
};

} // namespace

Outcome run_kernel(const Queue& queue, const Request& request) {
    return KernelRun{queue, request}.run();
}

} // namespace cleat::runner
