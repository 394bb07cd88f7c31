cleat_module(totals
    SOURCES files.cpp iota.cpp ranked_total.cpp terms.cpp total.cpp
    USES cleat_algorithms_sum cleat_io)
cleat_embed(cleat_totals counting.cl NAMESPACE cleat::kernels)
