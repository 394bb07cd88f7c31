if(WIN32)
    include(windows/support.cmake)
else()
    find_package(GTest REQUIRED)
endif()
# The system's Python comes first: it is the one that the distribution's pytest and NumPy belong to.
find_program(CLEAT_PYTHON python3 HINTS /usr/bin REQUIRED)
include(GoogleTest)

add_library(cleat_test_system STATIC support/${CLEAT_SYSTEM}.cpp)
cleat_strict(cleat_test_system)

add_library(cleat_test_support INTERFACE)
target_include_directories(cleat_test_support INTERFACE support)
target_link_libraries(cleat_test_support INTERFACE GTest::gmock_main cleat_test_system)

set(cleat_test_cache "CLEAT_CACHE_DIR=${CLEAT_TEST_CACHE}")

# cleat_test(<name> SOURCES <file>... USES <target>...): a GoogleTest program.
function(cleat_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE cleat_test_support ${arg_USES})
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>) # builds in half the time
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
    cleat_strict(${name})
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 ${cleat_test_filter}
                         PROPERTIES ENVIRONMENT "${cleat_test_cache}")
endfunction()

# cleat_command_tests(<file.py>... [SLOW <file.py>...]): pytest files that drive the built programs as a user
# would. ./test leaves out the slow ones, and .ci/run runs them.
function(cleat_command_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SLOW")
    foreach(file IN LISTS arg_UNPARSED_ARGUMENTS arg_SLOW)
        cmake_path(GET file STEM name)
        add_test(NAME ${name} COMMAND "${CLEAT_PYTHON}" -B -m pytest ${cleat_pytest_filter}
                                      "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
        set_tests_properties(${name} PROPERTIES
            ENVIRONMENT "${cleat_test_cache};CLEAT_BUILD=${PROJECT_BINARY_DIR}"
            SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
        if(file IN_LIST arg_SLOW)
            set_tests_properties(${name} PROPERTIES LABELS slow)
        endif()
    endforeach()
endfunction()

# cleat_skipped_tests(<name> <reason>): stands for tests that this build cannot have, so that they are missed.
function(cleat_skipped_tests name reason)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "${reason}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION ".")
endfunction()

foreach(folder IN ITEMS algorithms ants base c carve cli core flow io mandelbrot som sum window)
    add_subdirectory(${folder})
endforeach()
if(WIN32)
    add_subdirectory(windows)
    return()
endif()

add_subdirectory(capture)
add_subdirectory(check)
add_subdirectory(compatibility)
add_subdirectory(docs)
add_subdirectory(doctor)
add_subdirectory(faults)
add_subdirectory(fuzz)
add_subdirectory(python)
add_subdirectory(install)
add_subdirectory(tools)
if(TARGET cleat_rewriter)
    add_subdirectory(check_kernels)
else()
    cleat_skipped_tests(test_kernel_checks "built without Clang")
endif()
