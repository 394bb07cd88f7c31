cleat_command_tests(
    test_usage.py
)
