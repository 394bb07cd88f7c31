cleat_test(doctor_test SOURCES device_nodes_test.cpp USES cleat_doctor)

add_library(crashing_driver MODULE crashing_driver.c)
cleat_strict(crashing_driver)
add_library(old_driver MODULE old_driver.c)
target_include_directories(old_driver SYSTEM PRIVATE "${CLEAT_OPENCL_INCLUDE_DIR}")
cleat_strict(old_driver)
cleat_command_tests(test_doctor.py)
