# The C++ side of benchmarks/speed. harness/cpp.py builds and runs these programs.
cmake_minimum_required(VERSION 3.21)
project(flexform_benchmarks LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(flexform REQUIRED)

add_executable(operations operations.cpp)
target_link_libraries(operations PRIVATE flexform::flexform)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT MSVC)
  # It reads a private header, so the library must have been built from this checkout.
  add_executable(kernel kernel.cpp)
  target_link_libraries(kernel PRIVATE flexform::flexform)
  target_include_directories(kernel PRIVATE ../../cpp/src)
  target_compile_options(kernel PRIVATE -mavx2)
endif()
