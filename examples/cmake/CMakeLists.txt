# Builds ../matmul.c with the installed plugin.
cmake_minimum_required(VERSION 3.13)
project(matmul C)

find_package(polyplug REQUIRED)
find_package(OpenMP REQUIRED)

add_executable(matmul ../matmul.c)
target_link_libraries(matmul PRIVATE polyplug::polyplug OpenMP::OpenMP_C)
