find_package(FastFloat REQUIRED)
find_package(GIF REQUIRED)
find_package(Iconv REQUIRED)
find_package(PNG REQUIRED)
# Debian's CMake package of libzip fails unless libzip's tools are installed too.
find_path(CLEAT_LIBZIP_INCLUDE zip.h REQUIRED)
find_library(CLEAT_LIBZIP zip REQUIRED)

cleat_module(io
    SOURCES
        array.cpp binary_array.cpp cell_text.cpp claims.cpp column_parser.cpp delimiter.cpp dtype.cpp encoding.cpp
        esom_header.cpp file.cpp gif.cpp hash.cpp image.cpp input.cpp lettering.cpp long_doubles.cpp npy.cpp
        npz.cpp number_text.cpp output_file.cpp output_folder.cpp paths.cpp
        plain_rows.cpp row_reader.cpp row_splitter.cpp sample.cpp
        stretches.cpp table_layout.cpp table_reader.cpp text_column.cpp words.cpp
    USES fmt::fmt)
# Position-independent code may inline only the functions that nothing can replace.
set_target_properties(cleat_io PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(cleat_io PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_include_directories(cleat_io SYSTEM PRIVATE "${CLEAT_LIBZIP_INCLUDE}")
# base and os are private, so that the apps cannot include them. A static libzip needs the zlib that PNG brings.
target_link_libraries(cleat_io PRIVATE
    cleat_base cleat_os_commands FastFloat::fast_float GIF::GIF Iconv::Iconv "${CLEAT_LIBZIP}" PNG::PNG)
