cmake_minimum_required(VERSION 3.25)
project(cleat VERSION 0.1.0 DESCRIPTION "OpenCL compute that is fast and never fails silently" LANGUAGES C CXX)

option(CLEAT_BUILD_COMMAND "Build the cleat command and the checker" ${PROJECT_IS_TOP_LEVEL})
option(CLEAT_BUILD_TESTS "Build the tests and the examples" OFF)
option(CLEAT_BUILD_BENCH "Build the benchmarks" OFF)
option(CLEAT_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/CleatEmbed.cmake)
include(cmake/CleatTargets.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(CLEAT_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)

add_subdirectory(src/base)
add_subdirectory(src/core)
add_subdirectory(src/flow)
add_subdirectory(src/algorithms)
add_subdirectory(src/algorithms/sum)

# What users link: the public headers, and the modules without their private ones.
add_library(cleat INTERFACE)
add_library(cleat::cleat ALIAS cleat)
target_include_directories(cleat INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(cleat INTERFACE cxx_std_20)
target_link_libraries(cleat INTERFACE $<LINK_ONLY:cleat_algorithms> $<LINK_ONLY:cleat_algorithms_sum>)

if(CLEAT_BUILD_COMMAND)
    add_subdirectory(src/check)
    add_subdirectory(src/io)
    add_subdirectory(src/runner)
    add_subdirectory(src/apps/carve)
    add_subdirectory(src/totals)
    add_subdirectory(src/doctor)
    add_subdirectory(src/cli)
endif()

if(CLEAT_BUILD_TESTS)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(tests)
endif()

if(CLEAT_BUILD_BENCH)
    add_subdirectory(bench)
endif()
