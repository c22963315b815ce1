cmake_minimum_required(VERSION 3.20)
project(flexform VERSION 0.1.0 LANGUAGES CXX)

option(FLEXFORM_PYTHON "Build the Python extension" OFF)
option(FLEXFORM_TESTS "Build the C++ tests" OFF)
option(FLEXFORM_WERROR "Treat warnings as errors" OFF)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

if(FLEXFORM_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  # pip builds take Eigen from cmeel-eigen, which installs under this folder.
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND /cmeel.prefix OUTPUT_VARIABLE cmeel_prefixes)
endif()
if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 REQUIRED NO_MODULE HINTS ${cmeel_prefixes})
endif()
find_package(Threads REQUIRED)

function(flexform_compile_options target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise /utf-8 $<$<BOOL:${FLEXFORM_WERROR}>:/WX>)
  else()
    # No fused multiply-add, so that every processor gives the same numbers.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra
                                             $<$<BOOL:${FLEXFORM_WERROR}>:-Werror>)
  endif()
endfunction()

# A shared library keeps its copies of Eigen's inline functions apart from the program's, which
# may be built with another alignment.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/src/*.cpp)
add_library(flexform SHARED ${sources})
add_library(flexform::flexform ALIAS flexform)
target_compile_features(flexform PUBLIC cxx_std_17)
target_include_directories(flexform PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>
                                    PRIVATE cpp/src)
target_link_libraries(flexform PUBLIC Eigen3::Eigen PRIVATE Threads::Threads)
flexform_compile_options(flexform)
if(NOT MSVC)
  set_source_files_properties(cpp/src/kernels/scalar.cpp PROPERTIES
                              COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(flexform PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map
                                       LINKER:-Bsymbolic-functions)
  target_compile_options(flexform PRIVATE -fno-semantic-interposition)
endif()

if(FLEXFORM_PYTHON)
  file(GLOB bindings CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${bindings})
  target_link_libraries(_core PRIVATE flexform)
  flexform_compile_options(_core)
  # The bindings hold no logic, and compile far faster this way.
  target_compile_options(_core PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
  set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN/lib)
  install(TARGETS _core DESTINATION flexform)
  install(TARGETS flexform DESTINATION flexform/lib)
endif()

if(FLEXFORM_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
