find_library(CLEAT_GMP_LIBRARY gmp REQUIRED)

cleat_module(apps/mandelbrot
    SOURCES casting.cpp comparison.cpp live.cpp orbit.cpp painter.cpp renderer.cpp scene.cpp viewport.cpp
    USES cleat::cleat cleat_apps_window cleat_io "${CLEAT_GMP_LIBRARY}")
cleat_embed(cleat_apps_mandelbrot painter.cl)
