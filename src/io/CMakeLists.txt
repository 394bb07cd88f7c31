find_package(FastFloat REQUIRED)
find_package(GIF REQUIRED)
find_package(PNG REQUIRED)

cleat_module(io
    SOURCES
        array.cpp binary_array.cpp cell_text.cpp column_parser.cpp delimiter.cpp dtype.cpp encoding.cpp
        esom_header.cpp file.cpp gif.cpp image.cpp input.cpp long_doubles.cpp npy.cpp number_text.cpp
        plain_rows.cpp row_reader.cpp
        row_splitter.cpp sample.cpp table_layout.cpp table_reader.cpp text_column.cpp
    USES cleat_base)
# Position-independent code may inline only the functions that nothing can replace.
set_target_properties(cleat_io PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(cleat_io PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(cleat_io PRIVATE FastFloat::fast_float GIF::GIF PNG::PNG)
