cleat_test(mandelbrot_test SOURCES casting_test.cpp renderer_test.cpp viewport_test.cpp USES cleat_apps_mandelbrot cleat_core)
cleat_command_tests(test_mandelbrot.py)
