find_package(PNG REQUIRED)

cleat_test(io_test
    SOURCES array_test.cpp binary_array_test.cpp image_test.cpp table_test.cpp text_column_test.cpp
    USES cleat_io PNG::PNG Threads::Threads)
