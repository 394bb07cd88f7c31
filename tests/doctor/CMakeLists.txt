cleat_test(doctor_test SOURCES device_nodes_test.cpp USES cleat_doctor)

add_library(crashing_driver MODULE crashing_driver.c)
cleat_strict(crashing_driver)
cleat_command_tests(test_doctor.py)
