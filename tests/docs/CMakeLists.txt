cleat_command_tests(test_pages.py test_walkthroughs.py)
