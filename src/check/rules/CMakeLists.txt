cleat_module(check/rules
    SOURCES api_error.cpp argument_type.cpp build_failure.cpp host_memory.cpp host_overflow.cpp
            kernel_violations.cpp leak.cpp memory_violations.cpp queue_backlog.cpp rules.cpp tiny_launch.cpp
            transfer_race.cpp uninitialized_read.cpp use_after_release.cpp
    USES cleat_check_model)
