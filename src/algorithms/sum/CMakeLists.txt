cleat_module(algorithms/sum
    SOURCES exact_sum.cpp integer.cpp sum.cpp summation.cpp tuning.cpp
    USES cleat_algorithms cleat_flow)
cleat_embed(cleat_algorithms_sum round_total.cl sum.cl NAMESPACE cleat::kernels)
