cleat_benchmark(bench_mandelbrot SOURCES main.cpp CUDA cuda_loops.cu USES cleat_apps_mandelbrot)
