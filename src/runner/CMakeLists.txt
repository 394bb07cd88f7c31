cleat_module(runner
    SOURCES arrays.cpp bindings.cpp includes.cpp kernel_run.cpp values.cpp
    USES cleat_core cleat_io)
