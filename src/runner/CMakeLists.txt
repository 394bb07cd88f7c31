cleat_module(runner
    SOURCES arrays.cpp bindings.cpp includes.cpp kernel_run.cpp values.cpp
    USES cleat::cleat cleat_io)
