cmake_minimum_required(VERSION 3.25)
project(released LANGUAGES CXX)
find_package(cleat 0.1 REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(released main.cpp)
target_link_libraries(released PRIVATE cleat::cleat OpenCL::OpenCL)
cleat_embed(released basics.cl)
cleat_embed(released streamed.cl NAMESPACE pieces)
