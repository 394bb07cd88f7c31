cleat_test(algorithms_test
    SOURCES
        copy_if_test.cpp
        given_numbers_test.cpp
        histogram_test.cpp
        misuse_test.cpp
        paths.cpp
        reduce_by_key_test.cpp
        reduce_test.cpp
        scale_test.cpp
        scan_test.cpp
        small_groups_test.cpp
        sort_test.cpp
        transform_test.cpp
    USES cleat::cleat cleat_algorithms)
cleat_command_tests(test_compile_errors.py)
