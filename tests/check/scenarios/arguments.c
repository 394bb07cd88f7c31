// What a parameter takes: values of its size, objects of its kind, and constants within the limits.
#include "scenario.h"

static const char* takes_objects =
    "kernel void k(global int* data, read_only image2d_t in, write_only image2d_t out, sampler_t how) {\n"
    "    write_imageui(out, (int2)(0, 0), read_imageui(in, how, (int2)(data[0], 0)));\n"
    "}\n";

static cl_mem image_of(cl_mem_object_type type, cl_mem_flags flags) {
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape = {type, SIDE, SIDE, 2, 2};
    return own(clCreateImage(context, flags, &format, &shape, NULL, NULL));
}

SCENARIO(struct_without_its_padding) {
    cl_kernel kernel = kernel_from("#ifndef RAMP_H\n"
                                   "#define RAMP_H\n"
                                   "typedef struct { long step; char start; } Ramp;\n"
                                   "#endif\n"
                                   "kernel void k(Ramp ramp) {}");
    OK(clSetKernelArg(kernel, 0, 16, numbers));
    // warning[api-error]: 'ramp' (parameter 0) of kernel 'k' is of type Ramp, which takes 16 bytes, and
    // arg_size is 9
    clSetKernelArg(kernel, 0, faulty ? 9 : 16, numbers);
}

SCENARIO(struct_with_a_vector_of_three) {
    cl_kernel kernel =
        kernel_from("struct Ray { float3 from; float length; }; kernel void k(struct Ray ray) {}");
    // warning[api-error]: which takes 32 bytes, and arg_size is 16
    clSetKernelArg(kernel, 0, faulty ? 16 : 32, numbers);
}

SCENARIO(values_of_every_layout) {
    cl_kernel kernel =
        kernel_from("typedef struct __attribute__((packed)) { int a; char b; } Packed;\n"
                    "typedef struct __attribute__((aligned(32))) { int a; } Wide;\n"
                    "typedef union { short a[3]; int b; } Either;\n"
                    "typedef enum { no, yes } Choice;\n"
                    "typedef float3 Point;\n"
                    "#pragma pack(push, 2)\n"
                    "typedef struct { char a; int b; } Tight;\n"
                    "#pragma pack(pop)\n"
                    "kernel void k(Packed a, Wide b, Either c, Choice d, Point e, Tight f) {}");
    const size_t sizes[] = {5, 32, 8, 4, 16, 6};
    for (cl_uint index = 0; index < 6; ++index) {
        OK(clSetKernelArg(kernel, index, sizes[index], numbers));
    }
}

SCENARIO(buffer_for_an_image) {
    cl_kernel kernel = kernel_from(takes_objects);
    cl_mem image = new_image();
    OK(clSetKernelArg(kernel, 1, sizeof image, &image));
    cl_mem given = faulty ? filled_buffer() : new_image();
    // error[api-error]: 'in' (parameter 1) of kernel 'k' is of type image2d_t, and is given a buffer
    clSetKernelArg(kernel, 1, sizeof given, &given);
}

SCENARIO(image_for_a_pointer) {
    cl_kernel kernel = new_kernel("set", filled_buffer());
    cl_mem given = faulty ? new_image() : sub_buffer(filled_buffer(), 0, 64);
    // error[api-error]: 'data' (parameter 0) of kernel 'set' is of type int*, and is given an image
    clSetKernelArg(kernel, 0, sizeof given, &given);
}

SCENARIO(volume_for_a_picture) {
    cl_mem given = image_of(faulty ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D, 0);
    // error[api-error]: is of type image2d_t, and is given an image3d_t
    clSetKernelArg(kernel_from(takes_objects), 1, sizeof given, &given);
}

SCENARIO(images_of_every_type) {
    cl_kernel kernel =
        kernel_from("typedef image2d_t Picture;\n"
                    "kernel void k(image1d_t a, image1d_array_t b, image2d_array_t c, image3d_t d,\n"
                    "              Picture e) {}");
    const cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                        CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D,
                                        CL_MEM_OBJECT_IMAGE2D};
    for (cl_uint index = 0; index < 5; ++index) {
        cl_mem image = image_of(types[index], CL_MEM_READ_ONLY);
        OK(clSetKernelArg(kernel, index, sizeof image, &image));
    }
}

SCENARIO(image_for_a_sampler) {
    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    const void* given = faulty ? (void*)new_image() : sampler;
    // error[api-error]: 'how' (parameter 3) of kernel 'k' takes a sampler, and is given an image
    clSetKernelArg(kernel_from(takes_objects), 3, sizeof given, &given);
    OK(clReleaseSampler(sampler));
}

SCENARIO(sampler_for_an_image) {
    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    const void* given = faulty ? (void*)sampler : new_image();
    // error[api-error]: takes a memory object, and is given a sampler
    clSetKernelArg(kernel_from(takes_objects), 1, sizeof given, &given);
    OK(clReleaseSampler(sampler));
}

SCENARIO(input_image_is_write_only) {
    cl_mem image = image_of(CL_MEM_OBJECT_IMAGE2D, faulty ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY);
    // error[access-mode]: 'in' (parameter 1) of kernel 'k' is for reading, and the image is CL_MEM_WRITE_ONLY
    clSetKernelArg(kernel_from(takes_objects), 1, sizeof image, &image);
}

SCENARIO(output_image_lies_in_a_read_only_buffer) {
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, COUNT};
    shape.buffer =
        own(clCreateBuffer(context, faulty ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY, BYTES, NULL, NULL));
    cl_mem image = own(clCreateImage(context, 0, &format, &shape, NULL, NULL));
    // error[access-mode]: is for writing, and the image is CL_MEM_READ_ONLY
    clSetKernelArg(kernel_from("kernel void k(write_only image1d_buffer_t out) {}"), 0, sizeof image, &image);
}

SCENARIO(images_trade_places) {
    cl_kernel kernel = kernel_from(takes_objects);
    cl_mem images[] = {image_of(CL_MEM_OBJECT_IMAGE2D, CL_MEM_WRITE_ONLY),
                       image_of(CL_MEM_OBJECT_IMAGE2D, faulty ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE)};
    for (int turn = 0; turn < 2; ++turn) {
        // error[access-mode]: 'out' (parameter 2) of kernel 'k' is for writing, and the image is
        // CL_MEM_READ_ONLY
        clSetKernelArg(kernel, 2, sizeof(cl_mem), &images[turn]);
    }
}

SCENARIO(constant_table_over_the_limit) {
    cl_ulong limit = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof limit, &limit, NULL));
    cl_kernel kernel = kernel_from("kernel void k(constant int* table, const global int* any) {}");
    cl_mem large = own(clCreateBuffer(context, 0, limit + 4, NULL, NULL));
    cl_mem table = faulty ? large : sub_buffer(large, 0, limit);
    OK(clSetKernelArg(kernel, 0, sizeof table, &table));
    OK(clSetKernelArg(kernel, 1, sizeof large, &large));
    // warning[api-error]: 'table' (parameter 0) is __constant and is given
    clEnqueueTask(queue, kernel, NO_EVENTS);
}

SCENARIO(too_many_constant_parameters) {
    cl_uint limit = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_CONSTANT_ARGS, sizeof limit, &limit, NULL));
    static char source[20000] = "kernel void k(global int* out";
    for (cl_uint index = 0; index < limit + faulty; ++index) {
        sprintf(strchr(source, '\0'), ", constant int* c%u", index);
    }
    cl_kernel kernel = kernel_from(strcat(source, ") {}"));
    cl_mem table = filled_buffer();
    for (cl_uint index = 0; index <= limit + faulty; ++index) {
        OK(clSetKernelArg(kernel, index, sizeof table, &table));
    }
    // warning[api-error]: __constant parameters, and
    clEnqueueTask(queue, kernel, NO_EVENTS);
}

SCENARIO(struct_depends_on_a_macro_of_the_device) {
    cl_kernel kernel = kernel_from("#ifdef __clang_minor__\n"
                                   "typedef struct { long a, b; } Pair;\n"
                                   "#else\n"
                                   "typedef struct { int a, b; } Pair;\n"
                                   "#endif\n"
                                   "kernel void k(Pair pair) {}");
    OK(clSetKernelArg(kernel, 0, 16, numbers));
}

SCENARIO(buffer_for_an_image_with_another_name) {
    cl_kernel kernel = kernel_from("typedef image2d_t Picture; kernel void k(Picture in) {}");
    cl_mem given = faulty ? filled_buffer() : new_image();
    // error[api-error]: 'in' (parameter 0) of kernel 'k' is of type Picture, and is given a buffer
    clSetKernelArg(kernel, 0, sizeof given, &given);
}

SCENARIO(image_for_a_sampler_with_another_name) {
    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    const void* given = faulty ? (void*)new_image() : sampler;
    // error[api-error]: takes a sampler, and is given an image
    clSetKernelArg(kernel_from("typedef sampler_t How; kernel void k(How how) {}"), 0, sizeof given, &given);
    OK(clReleaseSampler(sampler));
}

SCENARIO(buffer_for_a_number_of_its_size) {
    cl_mem buffer = filled_buffer();
    const cl_ulong count = COUNT;
    // warning[api-error]: 'count' (parameter 0) of kernel 'k' takes a value of type ulong, and is given a
    // buffer
    clSetKernelArg(kernel_from("kernel void k(ulong count) {}"), 0, 8, faulty ? (void*)&buffer : &count);
}
