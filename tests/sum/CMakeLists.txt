find_library(CLEAT_MPFR_LIBRARY mpfr REQUIRED)

cleat_test(sum_test
    SOURCES floating_test.cpp integer_test.cpp streamed_sum_test.cpp
    USES cleat_algorithms_sum "${CLEAT_MPFR_LIBRARY}")
