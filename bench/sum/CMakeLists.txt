add_library(openmp_sum STATIC openmp_sum.cpp)
target_link_libraries(openmp_sum PRIVATE OpenMP::OpenMP_CXX)
target_link_libraries(openmp_sum PRIVATE cleat::cleat)
target_compile_options(openmp_sum PRIVATE -march=native)
cleat_strict(openmp_sum)

cleat_benchmark(bench_sum
    SOURCES boost_sum.cpp datasets.cpp main.cpp
    CUDA cub_sum.cu
    USES cleat_boost_compute openmp_sum)
cleat_embed(bench_sum datasets.cl)

cleat_benchmark(tune_sum SOURCES datasets.cpp tune.cpp USES cleat_algorithms_sum)
cleat_embed(tune_sum datasets.cl)
