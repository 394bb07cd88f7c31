cleat_benchmark(bench_ants SOURCES main.cpp USES cleat_apps_ants)
target_include_directories(bench_ants PRIVATE "${PROJECT_SOURCE_DIR}/tests/ants")
