add_library(algorithm_tasks STATIC cases.cpp cleat_library.cpp)
target_link_libraries(algorithm_tasks PRIVATE cleat::cleat fmt::fmt OpenMP::OpenMP_CXX)
cleat_strict(algorithm_tasks)

add_library(boost_algorithms STATIC boost_library.cpp)
target_link_libraries(boost_algorithms PRIVATE cleat::cleat cleat_boost_compute)
target_compile_options(boost_algorithms PRIVATE -O1) # its work is done by kernels
cleat_strict(boost_algorithms)

cleat_benchmark(bench_algorithms
    SOURCES main.cpp report.cpp standard_library.cpp
    CUDA cub_further.cu cub_library.cu
    USES algorithm_tasks boost_algorithms cleat_algorithms)

cleat_benchmark(tune_algorithms SOURCES tune.cpp USES algorithm_tasks cleat_algorithms)
