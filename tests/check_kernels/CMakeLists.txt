cleat_command_tests(
    test_kernel_faults.py
    test_kernel_rewriting.py
    test_kernel_runtime.py
)
