cleat_module(check/timing SOURCES long_kernel.cpp running_launches.cpp tracer.cpp USES cleat_check_model)
