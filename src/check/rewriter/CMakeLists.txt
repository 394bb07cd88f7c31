# The only program that links Clang. Without Clang's development files, kernels are listed as unchecked.
option(CLEAT_STATIC_CLANG "Link Clang into the rewriter, to run it where Clang is not installed" OFF)
file(GLOB llvm_folders /usr/lib/llvm-15 /usr/lib/llvm-16)
find_path(CLEAT_CLANG_ROOT include/clang/AST/Expr.h HINTS ${llvm_folders} PATHS /usr /usr/local
          DOC "The folder that holds Clang's include and lib folders")
find_library(CLEAT_CLANG_LIBRARY clang-cpp HINTS "${CLEAT_CLANG_ROOT}/lib" NO_DEFAULT_PATH)
find_library(CLEAT_LLVM_LIBRARY LLVM HINTS "${CLEAT_CLANG_ROOT}/lib" NO_DEFAULT_PATH)
file(GLOB opencl_header "${CLEAT_CLANG_ROOT}/lib/clang/*/include/opencl-c-base.h")
if(NOT CLEAT_CLANG_LIBRARY OR NOT CLEAT_LLVM_LIBRARY OR NOT opencl_header
   OR NOT EXISTS "${CLEAT_CLANG_ROOT}/include/llvm/ADT/StringRef.h")
    message(STATUS "Clang's development files are missing: cleat check will not look inside kernels")
    return()
endif()

add_executable(cleat_rewriter
    accesses.cpp accessors.cpp assembly.cpp builtins.cpp compiler.cpp edits.cpp entry.cpp expand.cpp
    functions.cpp images.cpp intervals.cpp link.cpp loops.cpp main.cpp meetings.cpp objects.cpp origins.cpp
    places.cpp prelude.cpp reach.cpp rewrite.cpp source.cpp types.cpp uniformity.cpp unset_reads.cpp)
target_include_directories(cleat_rewriter SYSTEM PRIVATE "${CLEAT_CLANG_ROOT}/include")
target_link_libraries(cleat_rewriter PRIVATE cleat_check_twin fmt::fmt)
if(CLEAT_STATIC_CLANG)
    execute_process(COMMAND "${CLEAT_CLANG_ROOT}/bin/llvm-config" --link-static --libfiles option frontendopenmp
                            profiledata windowsdriver
                    OUTPUT_VARIABLE llvm_libraries OUTPUT_STRIP_TRAILING_WHITESPACE)
    separate_arguments(llvm_libraries)
    set(clang_libraries Frontend Driver Parse Serialization Sema Edit Analysis ASTMatchers AST Lex Basic Support)
    list(TRANSFORM clang_libraries REPLACE ".+" "${CLEAT_CLANG_ROOT}/lib/libclang\\0.a")
    target_link_libraries(cleat_rewriter PRIVATE ${clang_libraries} ${llvm_libraries} z tinfo)
    target_link_options(cleat_rewriter PRIVATE -Wl,--gc-sections)
else()
    target_link_libraries(cleat_rewriter PRIVATE "${CLEAT_CLANG_LIBRARY}" "${CLEAT_LLVM_LIBRARY}")
endif()
# Clang does the work, so optimizing this program would only slow its build.
target_compile_options(cleat_rewriter PRIVATE -O0)
# Under ASan, Clang's headers would poison memory that its library, built without, hands out later.
target_compile_options(cleat_rewriter PRIVATE -U__SANITIZE_ADDRESS__)
set_target_properties(cleat_rewriter PROPERTIES
    OUTPUT_NAME cleat-rewriter RUNTIME_OUTPUT_DIRECTORY "${CLEAT_HELPER_FOLDER}")
cleat_strict(cleat_rewriter)
if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(cleat_rewriter PRIVATE syntax.hpp <fmt/format.h>)
endif()

list(GET opencl_header 0 opencl_header)
configure_file("${opencl_header}" opencl_base.cl COPYONLY)
cleat_embed(cleat_rewriter NAMESPACE device_code
    "${CMAKE_CURRENT_BINARY_DIR}/opencl_base.cl" ../device/access.cl ../device/ordering.cl ../device/pixels.cl
    ../device/shadow.cl ../device/work_group.cl ../device/work_item.cl)
