cleat_benchmark(check_loops SOURCES loops.cpp USES OpenCL::OpenCL)
