cleat_test(som_test SOURCES som_test.cpp USES cleat_apps_som cleat_core)
cleat_command_tests(test_som_input.py test_som_training.py)
