# What LUMI-G lacks for Tuisku. MPI, HDF5 and ROCm are the site's; install_libraries.sh names the last in rocm.yaml.
spack:
  include: [rocm.yaml]
  specs:
    # From 4.6 Kokkos uses hipMallocAsync, which ROCm 6 may falsely find exhausted, and Spack has no variant for that.
    - kokkos@4:4.5 +rocm +serial amdgpu_target=gfx90a cxxstd=17
    - kokkos-kernels@4 +rocblas
    - openblas ~fortran threads=none  # for the pivots, on a rank's one core
    - cli11
    - fmt
    - muparser
    - nlohmann-json
    - yaml-cpp
  packages:
    # With GCC as their compiler, the recipes of Kokkos and Kokkos Kernels use hipcc, as the preset does.
    c: {require: [gcc]}
    cxx: {require: [gcc]}
  concretizer: {unify: true}
  view: view
