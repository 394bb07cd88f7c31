add_library(algorithm_tasks STATIC cleat_entries.cpp)
target_link_libraries(algorithm_tasks PRIVATE cleat::cleat)
cleat_strict(algorithm_tasks)

add_library(boost_algorithms STATIC boost_entries.cpp)
target_link_libraries(boost_algorithms PRIVATE cleat::cleat cleat_boost_compute)
target_compile_options(boost_algorithms PRIVATE -O1) # its work is done by kernels
cleat_strict(boost_algorithms)

cleat_benchmark(bench_algorithms
    SOURCES main.cpp standard_entries.cpp
    CUDA cub_entries.cu
    USES algorithm_tasks boost_algorithms)

cleat_benchmark(tune_algorithms SOURCES tune.cpp USES algorithm_tasks cleat_algorithms)
