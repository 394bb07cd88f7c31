cleat_module(algorithms
    SOURCES
        common/arrays.cpp
        common/chain.cpp
        common/tiled_program.cpp
        common/tuning.cpp
        common/user_function.cpp
        copy_if/copy_if.cpp
        histogram/bin_layout.cpp
        histogram/histogram.cpp
        reduce/reduce.cpp
        reduce_by_key/reduce_by_key.cpp
        scan/scan.cpp
        sort/sort.cpp
        transform/transform.cpp
    USES cleat_core)
cleat_embed(cleat_algorithms
    copy_if/copy_if.cl
    histogram/histogram.cl
    reduce/extreme.cl
    reduce/reduce.cl
    reduce_by_key/reduce_by_key.cl
    scan/scan.cl
    sort/sort.cl
    transform/transform.cl
    NAMESPACE cleat::kernels)
