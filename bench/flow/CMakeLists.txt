cleat_benchmark(bench_launch
    SOURCES launch.cpp watchdog.cpp
    USES cleat_core cleat_apps_ants cleat_apps_carve cleat_apps_som OpenCL::OpenCL)
cleat_benchmark(bench_stream SOURCES stream.cpp)
cleat_benchmark(bench_team SOURCES team.cpp)
foreach(target bench_launch bench_stream bench_team)
    cleat_embed(${target} workloads.cl)
endforeach()
