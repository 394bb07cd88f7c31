#include "check/kernels/dialects.hpp"

#include "base/hash.hpp"
#include "base/status.hpp"

#include <fmt/format.h>

#include <iterator>
#include <sstream>

namespace cleat::check::kernels {
namespace {

/// Those that programs often test. A twin refuses to build if it was wrong about another, and then we learn
/// it.
constexpr std::string_view common_macros =
    "__OPENCL_VERSION__ __OPENCL_C_VERSION__ CL_VERSION_1_0 CL_VERSION_1_1 CL_VERSION_1_2 CL_VERSION_2_0 "
    "CL_VERSION_3_0 __ENDIAN_LITTLE__ __IMAGE_SUPPORT__ __EMBEDDED_PROFILE__ __FAST_RELAXED_MATH__ "
    "FP_FAST_FMA "
    "FP_FAST_FMAF __NV_CL_C_VERSION __clang__ __clang_major__ __GNUC__ __STDC_VERSION__ NULL INFINITY NAN "
    "M_PI "
    "M_PI_F FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX ULONG_MAX CHAR_BIT min max "
    "cl_khr_fp16 cl_khr_fp64 cl_khr_subgroups __opencl_c_fp64 __opencl_c_int64 __opencl_c_images "
    "__opencl_c_generic_address_space __opencl_c_subgroups __opencl_c_work_group_collective_functions "
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
    "__opencl_c_atomic_scope_all_devices __opencl_c_read_write_images __opencl_c_3d_image_writes";

std::vector<std::string> split_words(const std::string& text) {
    std::istringstream words{text};
    return {std::istream_iterator<std::string>{words}, {}};
}

std::string device_text(Target target, cl_device_info name) {
    return query_text(driver().clGetDeviceInfo, target.device, name);
}

/// The options that may change the compiler's macros: all that set the language, the maths or the optimizer.
std::string dialect_options(const std::string& options) {
    std::string kept;
    for (const std::string& word : split_words(options)) {
        const bool counts = (word.starts_with("-cl-") || word.starts_with("-O")) &&
                            !word.starts_with("-cl-nv-") && word != "-cl-kernel-arg-info" &&
                            word.find_first_of("\"'") == std::string::npos;
        kept += counts ? word + " " : "";
    }
    return kept;
}

twin::BarrierQuirk barrier_quirk(Target target) {
    auto* const platform =
        query<cl_platform_id>(driver().clGetDeviceInfo, target.device, cl_device_info{CL_DEVICE_PLATFORM});
    if (query_text(driver().clGetPlatformInfo, platform, cl_platform_info{CL_PLATFORM_NAME}) !=
        "Portable Computing Language") {
        return twin::BarrierQuirk::none;
    }
    int version = 0;
    std::istringstream{device_text(target, CL_DRIVER_VERSION)} >> version;
    return version >= 7 ? twin::BarrierQuirk::needs_two_exits : twin::BarrierQuirk::copies_tails;
}

std::string dialect_key(Target target, const std::string& options) {
    return base::fingerprint({common_macros, device_text(target, CL_DEVICE_NAME),
                              device_text(target, CL_DEVICE_VERSION), device_text(target, CL_DRIVER_VERSION),
                              dialect_options(options)});
}

std::string run_probe(Target target, const std::string& options, const std::vector<std::string>& names) {
    std::string source = twin::answer_questions(names) +
                         "#define PROBE_QUOTE(text) #text\n#define PROBE_VALUE(name) PROBE_QUOTE(name)\n"
                         "__constant char probe_text[] = \"\"\n";
    for (const std::string& name : names) {
        source += fmt::format("#ifdef {0}\n\"{0} \" PROBE_VALUE({0}) \"\\n\"\n#endif\n", name);
    }
    source += ";\n__kernel void probe(__global char* out) {\n"
              "    out[get_global_id(0)] = get_global_id(0) < sizeof(probe_text) ? "
              "probe_text[get_global_id(0)] : 0;\n}\n";
    const Shared<cl_kernel> kernel = build_kernel(target, source, dialect_options(options) + "-w", "probe");

    const std::size_t size = 1 << 15;
    std::string text(size, '\0');
    if (!fill_by_kernel(target, kernel.get(), size, size, text.data())) {
        throw CannotCheck{"the device did not tell which macros its compiler has"};
    }
    return text.substr(0, text.find('\0'));
}

/// A macro that is no integer is defined as itself, so that the driver still expands it.
twin::Macros probe_macros(Target target, const std::string& options, const std::vector<std::string>& names) {
    twin::Macros macros;
    std::istringstream lines{run_probe(target, options, names)};
    for (std::string name, value; std::getline(lines, name, ' ') && std::getline(lines, value);) {
        const std::size_t first = value.find_first_not_of("(-+ ");
        const bool is_integer =
            first == std::string::npos ||
            (std::isdigit(static_cast<unsigned char>(value[first])) != 0 &&
             value.find_first_not_of("0123456789abcdefABCDEFxXuUlL()-+*<| ") == std::string::npos);
        macros[name] = is_integer ? value : name;
    }
    return macros;
}

std::string first_error(const std::string& log) {
    const std::size_t start = std::min(log.find("error"), log.find("fatal"));
    return start == std::string::npos
               ? ""
               : ", " + log.substr(start, std::min<std::size_t>(log.find('\n', start) - start, 200));
}

} // namespace

Shared<cl_kernel> build_kernel(Target target, const std::string& source, const std::string& options,
                               const std::string& name) {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    const auto program = own(driver().clCreateProgramWithSource(target.context, 1, &text, nullptr, &status),
                             driver().clReleaseProgram);
    if (program) {
        status = driver().clBuildProgram(program.get(), 1, &target.device, options.c_str(), nullptr, nullptr);
    }
    const auto kernel =
        own(status == CL_SUCCESS ? driver().clCreateKernel(program.get(), name.c_str(), &status) : nullptr,
            driver().clReleaseKernel);
    if (!kernel) {
        const std::string log = query_text(driver().clGetProgramBuildInfo, program.get(), target.device,
                                           cl_program_build_info{CL_PROGRAM_BUILD_LOG});
        throw CannotCheck{fmt::format("the driver did not build it with checks: {}{}",
                                      base::describe_status(status), first_error(log))};
    }
    // Intel's runtime makes no second kernel from a program that has been released.
    return {kernel.get(), [program, kernel](cl_kernel) {}};
}

Shared<cl_mem> fill_by_kernel(Target target, cl_kernel kernel, std::size_t items, std::size_t bytes,
                              void* copy) {
    const auto queue = own(driver().clCreateCommandQueue(target.context, target.device, 0, nullptr),
                           driver().clReleaseCommandQueue);
    const auto buffer =
        own(driver().clCreateBuffer(target.context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr),
            driver().clReleaseMemObject);
    cl_mem out = buffer.get();
    const bool has_run = buffer && driver().clSetKernelArg(kernel, 0, sizeof(cl_mem), &out) == CL_SUCCESS &&
                         driver().clEnqueueNDRangeKernel(queue.get(), kernel, 1, nullptr, &items, nullptr, 0,
                                                         nullptr, nullptr) == CL_SUCCESS &&
                         (copy != nullptr ? driver().clEnqueueReadBuffer(queue.get(), out, CL_TRUE, 0, bytes,
                                                                         copy, 0, nullptr, nullptr)
                                          : driver().clFinish(queue.get())) == CL_SUCCESS;
    return has_run ? buffer : nullptr;
}

twin::Dialect Dialects::of(Target target, const std::string& build_options) {
    const std::string key = dialect_key(target, build_options);
    if (!known_.contains(key)) {
        std::optional<twin::Macros> macros = cache_.find<twin::Macros>(key);
        if (!macros) {
            macros = probe_macros(
                target, build_options,
                split_words(fmt::format("{} {}", common_macros, device_text(target, CL_DEVICE_EXTENSIONS))));
            cache_.keep(key, twin::encode(*macros));
        }
        known_[key] = *macros;
    }
    return {known_[key],
            query<cl_uint>(driver().clGetDeviceInfo, target.device, cl_device_info{CL_DEVICE_ADDRESS_BITS}),
            barrier_quirk(target)};
}

bool Dialects::learn(Target target, const std::string& build_options, const std::vector<std::string>& names) {
    twin::Macros found = names.empty() ? twin::Macros{} : probe_macros(target, build_options, names);
    if (found.empty()) {
        return false;
    }
    const std::string key = dialect_key(target, build_options);
    known_[key].merge(found);
    cache_.keep(key, twin::encode(known_[key]));
    return true;
}

} // namespace cleat::check::kernels
