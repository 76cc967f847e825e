# What find_package(Kokkos) finds in the preset `emulated`: the part of Kokkos' CUDA back end that Tuisku uses, on an
# emulated GPU.
set(Kokkos_VERSION 4.6.0-emulated)
set(Kokkos_EMULATED ON)

file(GLOB emulator_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(emulator STATIC ${emulator_sources})
add_library(Kokkos::kokkos ALIAS emulator)
target_include_directories(emulator PUBLIC ${CMAKE_CURRENT_LIST_DIR}/include ${PROJECT_SOURCE_DIR})
target_compile_options(emulator PRIVATE -O2 -Wall -Wextra)
# The emulator's wrappers of MPI must come before MPI itself.
target_link_libraries(emulator PRIVATE MPI::MPI_CXX)
set_target_properties(emulator PROPERTIES UNITY_BUILD OFF)
