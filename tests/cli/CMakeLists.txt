cleat_command_tests(
    test_input_files.py
    test_run.py
    test_sum.py
    test_usage.py
)
