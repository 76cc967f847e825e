# Kokkos Kernels' headers, as names for blas.hpp. Only kernels/ links this target, so it also brings the flags that make
# the compiler report each of their reads and writes to memory.cpp.
set(KokkosKernels_VERSION ${Kokkos_VERSION})
foreach(header Blas2_gemv Blas3_gemm)
  file(CONFIGURE OUTPUT emulator/Kokkos${header}.hpp CONTENT "#include \"tests/emulator/blas.hpp\"\n")
endforeach()

add_library(Kokkos::kokkoskernels INTERFACE IMPORTED)
target_include_directories(Kokkos::kokkoskernels INTERFACE ${PROJECT_BINARY_DIR}/emulator)
target_compile_options(Kokkos::kokkoskernels INTERFACE -fsanitize=thread --param=tsan-instrument-func-entry-exit=0)

option(EMULATOR_COVERAGE "Count how often each line of kernels/ runs" OFF)
if(EMULATOR_COVERAGE)
  target_compile_options(Kokkos::kokkoskernels INTERFACE --coverage)
  target_link_libraries(Kokkos::kokkoskernels INTERFACE gcov)
endif()
