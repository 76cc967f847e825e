"""The Spack recipe of Tuisku, for Spack 1.0 or later."""

from pathlib import Path

from spack.package import conflicts, depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Tuisku(CMakePackage, CudaPackage, ROCmPackage):
    """Conductors in a plasma, by an implicit particle-in-cell method; a proxy application for supercomputers."""

    # The checkout that holds this file.
    git = Path(__file__).resolve().parents[7].as_uri()

    version("main", branch="main")

    variant("openmp", default=True, when="~cuda ~rocm", description="Use threads within a rank")
    conflicts("+cuda", when="+rocm", msg="Kokkos has one GPU back end at a time")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.21:", type="build")

    depends_on("mpi@3:")
    depends_on("hdf5@1.10.2: +mpi")
    depends_on("blas")
    depends_on("lapack")
    depends_on("cli11@2:")
    depends_on("fmt@9:")
    depends_on("muparser@2.3.3:")
    depends_on("nlohmann-json@3.11:")
    depends_on("yaml-cpp@0.7:")

    depends_on("kokkos@4 +serial cxxstd=17")
    depends_on("kokkos-kernels@4")
    depends_on("kokkos ~cuda ~rocm", when="~cuda ~rocm")
    depends_on("kokkos-kernels +blas", when="~cuda ~rocm")
    depends_on("kokkos +openmp", when="+openmp")
    depends_on("openblas threads=openmp", when="+openmp ^[virtuals=blas] openblas")

    depends_on("kokkos @4.2: ~alloc_async", when="+cuda")  # Cray's MPI cannot read what cudaMallocAsync gives
    depends_on("kokkos-kernels +cuda +cublas", when="+cuda")
    conflicts("cuda_arch=none", when="+cuda", msg="Name the GPU with cuda_arch")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos +cuda +cuda_lambda +wrapper cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")

    # From 4.6 Kokkos uses hipMallocAsync, which ROCm 6 may falsely find exhausted. Spack turns it off only for ROCm 7.
    depends_on("kokkos@:4.5", when="+rocm ^hip@:6")
    depends_on("kokkos-kernels +rocblas", when="+rocm")
    depends_on("rocblas", when="+rocm")
    depends_on("rocsolver", when="+rocm")
    for target in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos +rocm amdgpu_target={target}", when=f"+rocm amdgpu_target={target}")

    sanity_check_is_file = ["bin/tuisku"]

    def cmake_args(self) -> "list[str]":  # quoted, since Spack runs on Python 3.6 too
        spec = self.spec
        # Spack's wrapper gives the processor's flags.
        options: dict[str, object] = {"TUISKU_NATIVE": False, "TUISKU_TESTS": False, "SCALAPACK_LIBRARY": ""}
        if spec.satisfies("+rocm"):
            options["CMAKE_CXX_COMPILER"] = spec["hip"].hipcc
            options["GPU_TARGETS"] = list(spec.variants["amdgpu_target"].value)
        elif spec.satisfies("+cuda"):
            options["CMAKE_CXX_COMPILER"] = self["kokkos"].kokkos_cxx
        # Cray's MPI reads device memory only through a library that these compilers do not link.
        if spec.satisfies("^[virtuals=mpi] cray-mpich"):
            transport = self["cray-mpich"].gtl_lib
            options["CMAKE_EXE_LINKER_FLAGS"] = " ".join(transport.get("ldflags", []) + transport.get("ldlibs", []))
        return [self.define(name, value) for name, value in options.items()]
