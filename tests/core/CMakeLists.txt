find_package(OpenCL REQUIRED)

cleat_test(core_test
    SOURCES
        adoption_test.cpp
        argument_test.cpp
        buffer_test.cpp
        cache_test.cpp
        device_test.cpp
        grid_test.cpp
        long_loop_test.cpp
        program_test.cpp
        queue_test.cpp
        slicing_test.cpp streaming_copy_test.cpp
    USES cleat_core OpenCL::OpenCL)
cleat_embed(core_test kernels/arguments.cl kernels/basics.cl kernels/includes.cl kernels/loops.cl kernels/places.cl)
