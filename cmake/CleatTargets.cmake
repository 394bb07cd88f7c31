# Settings that every target of this project shares.

# cleat_strict(<target>): C++20 and the project's warnings.
function(cleat_strict target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wformat=2 -Wimplicit-fallthrough
            -Wno-missing-field-initializers # designated initializers leave out what has a default
            $<$<COMPILE_LANGUAGE:CXX>:-Wold-style-cast -Wnon-virtual-dtor -Woverloaded-virtual>)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR "${CLEAT_WARNINGS_AS_ERRORS}")
endfunction()

# cleat_module(<folder> SOURCES <file>... [USES <target>...]): the static library cleat_<folder>, with
# "/" as "_". Its headers are included as "<folder>/name.hpp", and only a target that links it finds
# them, so an include against the direction of the layers does not compile.
function(cleat_module folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    string(REPLACE "/" "_" target "cleat_${folder}")
    set(root "${PROJECT_BINARY_DIR}/modules/${target}")
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY "${root}/${parent}")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/${folder}" "${root}/${folder}" SYMBOLIC)
    add_library(${target} STATIC ${arg_SOURCES})
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${root}>")
    target_link_libraries(${target} PUBLIC ${arg_USES})
    cleat_strict(${target})
endfunction()
