cleat_benchmark(bench_carve SOURCES sweep.cpp USES cleat_apps_carve)
cleat_embed(bench_carve byte_sweep.cl)
