cleat_test(base_test SOURCES output_file_test.cpp text_test.cpp USES cleat_base)
