cleat_command_tests(test_shells.py SLOW test_fetch_content.py test_packages.py)
# It builds all of cleat again, so it starts first.
set_tests_properties(test_fetch_content PROPERTIES COST 1000 TIMEOUT 1200)
