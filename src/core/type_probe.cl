// Appended to a program to learn what its typedefs and structs are.
#ifdef __clang__
#define CLEAT_PROBE_SAME(type, other) __builtin_types_compatible_p(type, other)
#else
#define CLEAT_PROBE_SAME(type, other) 0
#endif

// The width of `type` as a vector of `scalar`, or 0 if it is none.
#define CLEAT_PROBE_WIDTH(type, scalar)                                                                      \
    (CLEAT_PROBE_SAME(type, scalar) + 2 * CLEAT_PROBE_SAME(type, scalar##2) +                                \
     3 * CLEAT_PROBE_SAME(type, scalar##3) + 4 * CLEAT_PROBE_SAME(type, scalar##4) +                         \
     8 * CLEAT_PROBE_SAME(type, scalar##8) + 16 * CLEAT_PROBE_SAME(type, scalar##16))

// An enum is the same as uint, but not as another enum.
enum cleat_probe_enum { cleat_probe_constant };
#define CLEAT_PROBE_IS_ENUM(type)                                                                            \
    (CLEAT_PROBE_SAME(type, uint) && !CLEAT_PROBE_SAME(type, enum cleat_probe_enum))
