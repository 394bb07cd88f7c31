#define PLACE (int2)(get_global_id(0), get_global_id(1))
#define INDEX                                                                                                \
    ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0))

__kernel void read_floats(__read_only image2d_t picture, __global float4* out) {
    out[INDEX] = read_imagef(picture, PLACE);
}

__kernel void read_ints(__read_only image2d_t picture, __global float4* out) {
    out[INDEX] = convert_float4(read_imagei(picture, PLACE));
}

__kernel void read_uints(__read_only image2d_t picture, __global float4* out) {
    out[INDEX] = convert_float4(read_imageui(picture, PLACE));
}

__kernel void read_volume(__read_only image3d_t volume, __global float4* out) {
    out[INDEX] = read_imagef(volume, (int4)(PLACE, get_global_id(2), 0));
}

__kernel void sample_at(__read_only image2d_t picture, sampler_t how, float x, __global float4* out) {
    *out = read_imagef(picture, how, (float2)(x, 0.5f));
}

__kernel void mirror(__read_only image2d_t from, sampler_t how, __write_only image2d_t to) {
    const int2 opposite = (int2)(get_global_size(0) - 1 - get_global_id(0), get_global_id(1));
    write_imagef(to, PLACE, read_imagef(from, how, opposite));
}

__kernel void copy_pixels(__read_only image2d_t from, char kind, __write_only image2d_t to) {
    if (kind == 'f') {
        write_imagef(to, PLACE, read_imagef(from, PLACE));
    } else if (kind == 'i') {
        write_imagei(to, PLACE, read_imagei(from, PLACE));
    } else {
        write_imageui(to, PLACE, read_imageui(from, PLACE));
    }
}
