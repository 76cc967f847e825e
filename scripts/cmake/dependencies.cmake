set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3.1 REQUIRED COMPONENTS C CXX)

# Kokkos 4 rejects a request for version 3, so the lower limit is tested by hand.
find_package(Kokkos REQUIRED)
if(Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Tuisku needs Kokkos 3.4 or later, and found ${Kokkos_VERSION}")
endif()
if(Kokkos_ENABLE_SYCL AND Kokkos_VERSION VERSION_LESS 4.6)
  message(FATAL_ERROR "Tuisku needs Kokkos 4.6 or later for SYCL, and found ${Kokkos_VERSION}")
endif()
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL)
  set(tuisku_on_gpu ON)
endif()
foreach(gpu CUDA HIP)
  if("IMPL_${gpu}_MALLOC_ASYNC" IN_LIST Kokkos_OPTIONS)
    message(WARNING "This Kokkos allocates asynchronously. Cray's MPI cannot read such memory under CUDA, and ROCm 6 "
      "may call it exhausted when it is not. Build Kokkos with -DKokkos_ENABLE_IMPL_${gpu}_MALLOC_ASYNC=OFF.")
  endif()
endforeach()
find_package(KokkosKernels REQUIRED)
find_package(LAPACK REQUIRED)
find_package(Threads REQUIRED)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C)

find_package(yaml-cpp REQUIRED)
set(yaml_target $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(muparser REQUIRED)
find_package(nlohmann_json REQUIRED)
