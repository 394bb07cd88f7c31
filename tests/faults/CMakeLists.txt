# An OpenCL loader that passes calls on to the real one, and fails one of them. LD_LIBRARY_PATH puts it first.
add_library(failing_driver SHARED
    driver/entry_points.cpp driver/failures.cpp driver/fork_server.cpp driver/ledger.cpp)
target_link_libraries(failing_driver PRIVATE cleat_check_model)
find_library(CLEAT_OPENCL_LOADER libOpenCL.so.1 REQUIRED)
target_compile_definitions(failing_driver PRIVATE CLEAT_REAL_LOADER="${CLEAT_OPENCL_LOADER}")
target_compile_options(failing_driver PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_options(failing_driver PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(failing_driver PROPERTIES
    OUTPUT_NAME OpenCL SOVERSION 1 CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/failing-driver")
cleat_strict(failing_driver)

add_executable(careful_program careful_program.c)
target_link_libraries(careful_program PRIVATE failing_driver)
set_target_properties(careful_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
cleat_strict(careful_program)

cleat_command_tests(test_limits.py test_odd_text.py SLOW test_failing_driver.py test_hostile_system.py)
