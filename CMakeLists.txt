cmake_minimum_required(VERSION 3.21)
project(Tuisku VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Conductors in a plasma, by an implicit particle-in-cell method")

option(TUISKU_NATIVE "Compile for the processor of the building machine" ON)
option(TUISKU_TESTS "Build the tests" ON)
option(TUISKU_FUZZ "Offer the target plan_fuzzer, which needs Clang" OFF)

if(NOT CMAKE_CXX_STANDARD)
  set(CMAKE_CXX_STANDARD 17)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(scripts/cmake/dependencies.cmake)
include(scripts/cmake/flags.cmake)

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS kernels/*.cpp)
add_library(tuisku_kernels STATIC ${kernel_sources})
target_include_directories(tuisku_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tuisku_kernels PUBLIC tuisku_flags Kokkos::kokkos PRIVATE Kokkos::kokkoskernels LAPACK::LAPACK)

include(scripts/cmake/provenance.cmake)
include(scripts/cmake/benchmark_decks.cmake)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*/*.cpp)
list(FILTER core_sources EXCLUDE REGEX /src/profiler/tool/[^/]*$)
add_library(tuisku_core STATIC ${core_sources} ${provenance_source} ${benchmark_decks_source})
target_link_libraries(tuisku_core
  PUBLIC tuisku_kernels MPI::MPI_CXX fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE ${yaml_target} muparser::muparser HDF5::HDF5 LAPACK::LAPACK Threads::Threads ${CMAKE_DL_LIBS})

include(scripts/cmake/build_time.cmake)
include(scripts/cmake/peers.cmake)
include(scripts/cmake/models.cmake)

add_executable(tuisku src/main.cpp)
target_link_libraries(tuisku PRIVATE tuisku_core CLI11::CLI11)
if(NOT Kokkos_EMULATED)
  include(scripts/cmake/profiler.cmake)
endif()

include(scripts/cmake/package.cmake)

if(TUISKU_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
