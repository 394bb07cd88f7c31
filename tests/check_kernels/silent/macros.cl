// Each result tells which macros the options gave the compiler.

__kernel void macros(__global int* out) {
    int found = 0;
#if __FINITE_MATH_ONLY__
    found |= 1;
#endif
#ifdef __FAST_RELAXED_MATH__
    found |= 2;
#endif
#if defined(__OPTIMIZE__)
    found |= 4;
#endif
#if defined(CLK_RGBA) && !defined(NO_DRIVER_HAS_THIS)
    found |= 8;
#endif
    out[get_global_id(0)] = found + 16 * sizeof(1.0);
}
