// The creation of buffers, images, pipes and SVM.
#include "adapters.hpp"

#include <algorithm>

namespace cleat::check {
namespace {

ImageShape image_shape(cl_mem image, cl_mem_object_type type, bool lies_in_buffer) {
    const auto size = [&](cl_image_info name) {
        return std::max<std::size_t>(query<std::size_t>(driver().clGetImageInfo, image, name), 1);
    };
    ImageShape shape{type,
                     size(CL_IMAGE_ELEMENT_SIZE),
                     {size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), size(CL_IMAGE_DEPTH)}};
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
        shape.pixels = {shape.pixels[0], size(CL_IMAGE_ARRAY_SIZE), 1};
    } else if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
        shape.pixels[2] = size(CL_IMAGE_ARRAY_SIZE);
    }
    shape.row_pitch =
        std::max(shape.pixels[0] * shape.pixel_size, lies_in_buffer ? size(CL_IMAGE_ROW_PITCH) : 0);
    return shape;
}

void inherit_access(Memory& memory, const Memory& base) {
    constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    constexpr cl_mem_flags host_access =
        CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
    for (const cl_mem_flags group : {kernel_access, host_access}) {
        memory.flags |= (memory.flags & group) == 0 ? base.flags & group : 0;
    }
}

void find_image_base(const Model& model, const Call& call, Memory& memory) {
    const auto* description = call.get<const cl_image_desc*>("image_desc");
    if (description == nullptr) {
        return;
    }
    const auto base = std::static_pointer_cast<Memory>(model.find(ObjectKind::memory, description->buffer));
    memory.owner = base;
    if (base) {
        inherit_access(memory, *base);
    }
    if (base && !base->image) {
        memory.parent = base;
        memory.origin = base->origin;
    } else if (description->buffer != nullptr || description->num_mip_levels > 1) {
        memory.is_shared = true; // a view of another image, or several images in one
    }
}

/// What is written through an object that lives in SVM is written in that SVM.
void share_with_svm(Model& model, const Memory& memory) {
    const auto lock = model.lock();
    if (const std::shared_ptr<Memory> svm = model.svm_around(memory.host_address)) {
        svm->written.add(Extent{memory.host_address - svm->host_address, memory.size});
    }
}

void create_memory(Session& session, Call& call) {
    if (call.forward() != CL_SUCCESS) {
        return;
    }
    auto* handle = call.result<cl_mem>();
    const auto memory = std::make_shared<Memory>();
    memory->flags = call.get<cl_mem_flags>("flags");
    memory->size = query<std::size_t>(driver().clGetMemObjectInfo, handle, cl_uint{CL_MEM_SIZE});

    // Properties bring in memory from another API.
    const auto* properties = call.get<const cl_mem_properties*>("properties");
    memory->is_shared =
        call.signature().name.starts_with("clCreateFrom") || (properties != nullptr && *properties != 0);
    if ((memory->flags & CL_MEM_USE_HOST_PTR) != 0) {
        memory->is_shared = true;
        memory->host_address = call.get<std::uintptr_t>("host_ptr");
        preload().watch_block(memory->host_address);
    }
    if (const auto parent = call.object<Memory>("buffer")) {
        inherit_access(*memory, *parent);
        memory->owner = memory->parent = parent;
        memory->origin = call.get<const cl_buffer_region*>("buffer_create_info")->origin;
    } else if (call.api() == Api::clCreateSubBuffer) {
        memory->is_shared = true;
    }

    const auto type = query<cl_mem_object_type>(driver().clGetMemObjectInfo, handle, cl_uint{CL_MEM_TYPE});
    memory->is_pipe = type == CL_MEM_OBJECT_PIPE;
    if (type != CL_MEM_OBJECT_BUFFER && !memory->is_pipe) {
        {
            const auto lock = session.model().lock();
            find_image_base(session.model(), call, *memory);
        }
        memory->image = image_shape(handle, type, memory->parent != nullptr);
        memory->size = memory->image->row_pitch * memory->image->pixels[1] * memory->image->pixels[2];
    }
    if (memory->is_shared || (memory->flags & CL_MEM_COPY_HOST_PTR) != 0) {
        memory->written.add(memory->extent());
    }
    if (memory->host_address != 0) {
        share_with_svm(session.model(), *memory);
    }
    session.adopt(call, ObjectKind::memory, handle, memory);
}

void allocate_svm(Session& session, Call& call) {
    call.forward();
    if (call.result<void*>() == nullptr) {
        call.answer(CL_MEM_OBJECT_ALLOCATION_FAILURE); // it has no status of its own
        return;
    }
    const auto memory = std::make_shared<Memory>();
    memory->flags = call.get<cl_svm_mem_flags>("flags");
    memory->size = call.get<std::size_t>("size");
    memory->host_address = call.result<std::uintptr_t>();
    memory->is_shared = (memory->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
    if (memory->is_shared) {
        memory->written.add(memory->extent());
    }
    session.adopt(call, ObjectKind::svm, call.result<void*>(), memory);
}

} // namespace

void add_memory_adapters(AdapterTable& table) {
    table.add({Api::clCreateBuffer, Api::clCreateBufferWithProperties, Api::clCreateSubBuffer,
               Api::clCreateImage, Api::clCreateImageWithProperties, Api::clCreateImage2D,
               Api::clCreateImage3D, Api::clCreatePipe, Api::clCreateFromGLBuffer,
               Api::clCreateFromGLRenderbuffer, Api::clCreateFromGLTexture, Api::clCreateFromGLTexture2D,
               Api::clCreateFromGLTexture3D, Api::clCreateFromEGLImageKHR},
              create_memory);
    table.add({Api::clSVMAlloc}, allocate_svm);
}

} // namespace cleat::check
