# The library's own AVX-512 and NEON sources, compiled so that any processor runs them.
find_path(SIMDE_INCLUDE_DIR simde/simde-common.h REQUIRED)

# SOURCE is compiled as for ARCHITECTURE, and its table of kernels is renamed to emulated_SOURCE.
function(emulate source architecture table)
  set(target emulated_${source})
  add_library(${target} OBJECT ${PROJECT_SOURCE_DIR}/cpp/src/curves/lattice/kernels/${source}.cpp)
  target_include_directories(${target} PRIVATE . ${PROJECT_SOURCE_DIR}/cpp/src)
  target_include_directories(${target} SYSTEM PRIVATE ${SIMDE_INCLUDE_DIR})
  target_compile_definitions(${target} PUBLIC FLEXFORM_EMULATED PRIVATE
                             SIMDE_NO_NATIVE SIMDE_ENABLE_NATIVE_ALIASES
                             FLEXFORM_${architecture}= ${table}=${target})
  target_compile_features(${target} PRIVATE cxx_std_17)
  flexform_compile_options(${target})
  flexform_compile_quickly(${target})
  # SIMDe passes wide vectors without wide registers, and asks for loops that -O1 leaves scalar.
  target_compile_options(${target} PRIVATE -Wno-psabi $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
  target_link_libraries(test_kernels PRIVATE ${target})
endfunction()

emulate(avx512 X86 avx512)
emulate(neon ARM baseline)
