// An unsharp mask: a Gaussian blur along the rows and then the columns, which is taken from the picture.

static float4 blurred(__read_only image2d_t picture, sampler_t edges, int2 place, int2 direction,
                      __constant float* weights, int radius) {
    float4 sum = 0;
    for (int offset = -radius; offset <= radius; ++offset) {
        sum += weights[offset + radius] * read_imagef(picture, edges, place + offset * direction);
    }
    return sum;
}

__kernel void blur_rows(__read_only image2d_t picture, sampler_t edges, __constant float* weights, int radius,
                        __write_only image2d_t rows) {
    const int2 place = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(rows, place, blurred(picture, edges, place, (int2)(1, 0), weights, radius));
}

__kernel void sharpen(__read_only image2d_t picture, __read_only image2d_t rows, sampler_t edges,
                      __constant float* weights, int radius, float amount, __write_only image2d_t sharp) {
    const int2 place = (int2)(get_global_id(0), get_global_id(1));
    const float4 pixel = read_imagef(picture, edges, place);
    const float4 detail = pixel - blurred(rows, edges, place, (int2)(0, 1), weights, radius);
    write_imagef(sharp, place, clamp(pixel + amount * detail, 0.0f, 1.0f));
}
