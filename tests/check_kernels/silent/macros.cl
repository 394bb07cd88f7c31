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

// The device's compiler answers these, and it knows other built-ins than the rewriter's.
__kernel void questions(__global int* out) {
    int found = 0;
#if __has_builtin(__builtin_ia32_pause) || __has_builtin(__nvvm_read_ptx_sreg_laneid)
    found |= 1;
#endif
#if __has_attribute(noinline) && !__has_attribute(no_driver_has_this)
    found |= 2;
#endif
#if defined(__has_extension) && __has_extension(c_static_assert)
    found |= 4;
#endif
    out[get_global_id(0)] = found;
}
