# cleat_embed(<target> <file.cl>... [NAMESPACE <name>])
#
# Compiles each file's text into <target>. For add.cl, `#include "add.cl.hpp"` declares
# `kernels::add`, a std::string_view. A quoted #include is resolved beside the including file and
# embedded too. #line directives keep the real files and lines in build errors and findings.
function(cleat_embed target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE" "")
    if(NOT arg_NAMESPACE)
        set(arg_NAMESPACE kernels)
    endif()
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_kernel.cmake")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels")
    foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        cmake_path(GET file FILENAME name)
        set(header "${folder}/${name}.hpp")
        add_custom_command(
            OUTPUT "${header}"
            COMMAND "${CMAKE_COMMAND}" "-DINPUT=${file}" "-DOUTPUT=${header}" "-DNAMESPACE=${arg_NAMESPACE}"
                    "-DROOT=${PROJECT_SOURCE_DIR}" -P "${script}"
            DEPENDS "${file}" "${script}"
            DEPFILE "${header}.d"
            COMMENT "Embedding ${name}"
            VERBATIM)
        target_sources(${target} PRIVATE "${header}")
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()
