#include "scenario.h"

enum { GAIN = 1, STEPS, SEED };
enum { TIME = 1, TICKS };

static cl_kernel numbers_kernel(void) {
    return new_kernel("numbers", NULL);
}

SCENARIO(int_for_a_float) {
    const cl_int whole = 3;
    const cl_float real = 3;
    // warning[argument-type]: 'gain' (parameter 1) of kernel 'numbers' is of type float, and seems to be
    // given the int 3
    OK(clSetKernelArg(numbers_kernel(), GAIN, 4, faulty ? (const void*)&whole : &real));
}

SCENARIO(counter_for_a_float_from_the_second_turn_on) {
    cl_kernel kernel = numbers_kernel();
    for (cl_int turn = 0; turn > -3; --turn) {
        const cl_float real = (cl_float)turn;
        // warning[argument-type]: given the int -1
        OK(clSetKernelArg(kernel, GAIN, 4, faulty ? (const void*)&turn : &real));
    }
}

SCENARIO(float_for_an_int) {
    const cl_int whole = 640;
    const cl_float real = 640;
    // warning[argument-type]: is of type int, and seems to be given the float 640
    OK(clSetKernelArg(numbers_kernel(), STEPS, 4, faulty ? (const void*)&real : &whole));
}

SCENARIO(long_and_double_swapped) {
    cl_kernel kernel = new_kernel("wide_numbers", NULL);
    const cl_long whole = 5000000000;
    const cl_double real = -12;
    // warning[argument-type]: is of type double, and seems to be given the long 5000000000
    OK(clSetKernelArg(kernel, TIME, 8, faulty ? (const void*)&whole : &real));
    // warning[argument-type]: is of type long, and seems to be given the double -12
    OK(clSetKernelArg(kernel, TICKS, 8, faulty ? (const void*)&real : &whole));
}

SCENARIO(unusual_numbers_of_the_right_type) {
    cl_kernel kernel = numbers_kernel();
    const cl_float zero = 0;
    const cl_float reals[] = {0, -zero, CL_FLT_MIN, CL_INFINITY, -CL_INFINITY, CL_NAN, zero / zero};
    for (size_t index = 0; index < sizeof reals / sizeof *reals; ++index) {
        OK(clSetKernelArg(kernel, GAIN, 4, &reals[index]));
    }
    for (cl_float fading = 1; fading > 0; fading /= 10) {
        OK(clSetKernelArg(kernel, GAIN, 4, &fading));
    }
    const cl_int wholes[] = {1 << 30, -(1 << 30), CL_INT_MAX, CL_INT_MIN, 1103515245, 1200000001};
    for (size_t index = 0; index < sizeof wholes / sizeof *wholes; ++index) {
        OK(clSetKernelArg(kernel, STEPS, 4, &wholes[index]));
    }
    const cl_float pattern = 100;
    OK(clSetKernelArg(kernel, SEED, 4, &pattern));
}
