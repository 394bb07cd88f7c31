// Platforms, devices, contexts, queues and samplers.
#include "adapters.hpp"
#include "check/timing/timing.hpp"

#include <algorithm>
#include <cstdio>

namespace cleat::check {
namespace {

Device describe_device(cl_device_id handle) {
    const auto info = driver().clGetDeviceInfo;
    const auto number = [&](auto zero, cl_device_info name) {
        return query<decltype(zero)>(info, handle, name);
    };
    const auto text = [&](cl_device_info name) { return query_text(info, handle, name); };
    int major = 1;
    int minor = 0;
    std::sscanf(text(CL_DEVICE_VERSION).c_str(), "OpenCL %d.%d", &major, &minor);
    std::vector<std::size_t> shape =
        query_list<std::size_t>(info, handle, cl_uint{CL_DEVICE_MAX_WORK_ITEM_SIZES});
    shape.resize(3, 1);
    return {.handle = handle,
            .name = text(CL_DEVICE_NAME),
            .type = number(cl_device_type{}, CL_DEVICE_TYPE),
            .version = major * 100 + minor * 10,
            .max_allocation = number(cl_ulong{}, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            .global_memory = number(cl_ulong{}, CL_DEVICE_GLOBAL_MEM_SIZE),
            .local_memory = number(cl_ulong{}, CL_DEVICE_LOCAL_MEM_SIZE),
            .max_group_size = number(std::size_t{}, CL_DEVICE_MAX_WORK_GROUP_SIZE),
            .max_group_shape = {shape[0], shape[1], shape[2]},
            .sub_buffer_alignment = number(cl_uint{}, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
            .max_constant_buffer = number(cl_ulong{}, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
            .max_constant_arguments = number(cl_uint{}, CL_DEVICE_MAX_CONSTANT_ARGS),
            .max_image_2d = {number(std::size_t{}, CL_DEVICE_IMAGE2D_MAX_WIDTH),
                             number(std::size_t{}, CL_DEVICE_IMAGE2D_MAX_HEIGHT)},
            .max_image_3d = {number(std::size_t{}, CL_DEVICE_IMAGE3D_MAX_WIDTH),
                             number(std::size_t{}, CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                             number(std::size_t{}, CL_DEVICE_IMAGE3D_MAX_DEPTH)},
            .max_image_layers = number(std::size_t{}, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),
            .max_image_buffer = number(std::size_t{}, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE),
            .allows_uneven_groups =
                major == 2 ||
                (major > 2 && number(cl_bool{}, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != CL_FALSE)};
}

/// Asking for what is not there is how programs find out what is.
void probe(Session& /*session*/, Call& call) {
    const cl_int status = call.forward();
    call.failure_is_expected = status == CL_DEVICE_NOT_FOUND || status == CL_PLATFORM_NOT_FOUND_KHR ||
                               status == CL_INVALID_OPERATION ||
                               (status == CL_INVALID_DEVICE_TYPE &&
                                call.get<cl_device_type>("device_type") == CL_DEVICE_TYPE_CUSTOM) ||
                               (status == CL_INVALID_PLATFORM && call.get<void*>("platform") == nullptr &&
                                call.get<void*>("properties") == nullptr);
}

void create_sub_devices(Session& session, Call& call) {
    cl_uint count = 0;
    auto* programs_count = call.get<cl_uint*>("num_devices_ret");
    call.set("num_devices_ret", programs_count != nullptr ? programs_count : &count);
    auto* devices = call.get<cl_device_id*>("out_devices");
    if (call.forward() == CL_SUCCESS && devices != nullptr) {
        for (cl_device_id device : std::span{devices, *call.get<cl_uint*>("num_devices_ret")}) {
            session.adopt(call, ObjectKind::device, device, std::make_shared<Object>());
        }
    }
}

void create_context(Session& session, Call& call) {
    probe(session, call);
    if (call.status() != CL_SUCCESS) {
        if (call.result<void*>() != nullptr) { // PoCL returns a dummy, which a program may release or not
            const auto lock = session.model().lock();
            session.model().expect_foreign_objects();
            session.model().lose_track();
        }
        return;
    }
    const auto context = std::make_shared<Context>();
    auto* handle = call.result<cl_context>();
    for (cl_device_id device :
         query_list<cl_device_id>(driver().clGetContextInfo, handle, cl_uint{CL_CONTEXT_DEVICES})) {
        context->devices.push_back(describe_device(device));
    }
    session.watch_for_exit();
    session.adopt(call, ObjectKind::context, handle, context);
}

/// A list of properties with its closing zero, or none for NULL.
std::vector<cl_queue_properties> copy_properties(const cl_queue_properties* list) {
    if (list == nullptr) {
        return {};
    }
    const cl_queue_properties* end = list;
    while (*end != 0) {
        end += 2;
    }
    return {list, end + 1};
}

/// The value of CL_QUEUE_PROPERTIES in a list, which gets that entry if it has none.
cl_queue_properties& flags_in(std::vector<cl_queue_properties>& list) {
    list.resize(std::max<std::size_t>(list.size(), 1));
    for (std::size_t index = 0; list[index] != 0; index += 2) {
        if (list[index] == CL_QUEUE_PROPERTIES) {
            return list[index + 1];
        }
    }
    return *(list.insert(list.begin(), {CL_QUEUE_PROPERTIES, 0}) + 1);
}

void create_queue(Session& session, Call& call) {
    const auto queue = std::make_shared<Queue>();
    const bool has_list = call.api() == Api::clCreateCommandQueueWithProperties;
    if (has_list) {
        queue->properties = copy_properties(call.get<const cl_queue_properties*>("properties"));
    }
    std::vector<cl_queue_properties> list = queue->properties;
    cl_queue_properties& flags = flags_in(list);
    if (!has_list) {
        flags = call.get<cl_command_queue_properties>("properties");
    }
    queue->out_of_order = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    if (auto* device = call.get<cl_device_id>("device")) {
        queue->device = describe_device(device);
    }
    if (needs_profiling(session.checks(), queue->device) &&
        (flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) == 0) {
        queue->profiling_is_ours = true;
        flags |= CL_QUEUE_PROFILING_ENABLE;
        call.set("properties", has_list ? to_word(list.data()) : flags);
    }
    if (call.forward() == CL_SUCCESS) {
        session.model().reporter().state(FactRecord::Kind::device_used, queue->device.name);
        session.adopt(call, ObjectKind::queue, call.result<void*>(), queue);
    }
}

void get_queue_info(Session& session, Call& call) {
    const auto queue = call.object<Queue>("command_queue");
    const auto name = call.get<cl_command_queue_info>("param_name");
    if (queue && queue->profiling_is_ours && name == CL_QUEUE_PROPERTIES_ARRAY &&
        queue->device.version >= 300) {
        answer_query(call, {reinterpret_cast<const char*>(queue->properties.data()),
                            queue->properties.size() * sizeof(cl_queue_properties)});
        return;
    }
    forward_query(session, call);
    auto* flags = call.get<cl_command_queue_properties*>("param_value");
    if (queue && queue->profiling_is_ours && name == CL_QUEUE_PROPERTIES && call.status() == CL_SUCCESS &&
        flags != nullptr) {
        *flags &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
    }
}

void set_queue_property(Session& session, Call& call) {
    const auto queue = call.object<Queue>("command_queue");
    if (call.forward() != CL_SUCCESS || !queue) {
        return;
    }
    const auto changed = call.get<cl_command_queue_properties>("properties");
    const auto lock = session.model().lock();
    if ((changed & CL_QUEUE_PROFILING_ENABLE) != 0) {
        queue->profiling_is_ours = false;
    }
    if ((changed & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) { // this waits for the queue
        queue->out_of_order = call.get<cl_bool>("enable") != CL_FALSE;
        session.model().complete(queue->order.last_commands());
    }
}

void create_sampler(Session& session, Call& call) {
    if (call.forward() == CL_SUCCESS) {
        session.adopt(call, ObjectKind::sampler, call.result<void*>(), std::make_shared<Object>());
    }
}

} // namespace

void add_context_adapters(AdapterTable& table) {
    table.add({Api::clGetPlatformIDs, Api::clGetDeviceIDs, Api::clGetHostTimer, Api::clGetDeviceAndHostTimer},
              probe);
    table.add({Api::clCreateSubDevices, Api::clCreateSubDevicesEXT}, create_sub_devices);
    table.add({Api::clCreateContext, Api::clCreateContextFromType}, create_context);
    table.add({Api::clCreateCommandQueue, Api::clCreateCommandQueueWithProperties}, create_queue);
    table.add({Api::clGetCommandQueueInfo}, get_queue_info);
    table.add({Api::clSetCommandQueueProperty}, set_queue_property);
    table.add({Api::clCreateSampler, Api::clCreateSamplerWithProperties}, create_sampler);
}

} // namespace cleat::check
