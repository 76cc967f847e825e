add_library(tuisku_flags INTERFACE)

set(tuisku_options -Wall -Wextra -Wno-missing-field-initializers)
if(Kokkos_ENABLE_CUDA)
  # Device code calls the constexpr members of std::array.
  list(APPEND tuisku_options --expt-relaxed-constexpr -Wno-unknown-pragmas)
elseif(Kokkos_ENABLE_HIP)
  # Without this, a floating-point atomic is a compare-and-swap loop. With it, one on pinned or managed memory would be
  # lost; Tuisku has none there.
  list(APPEND tuisku_options -munsafe-fp-atomics -Wno-unknown-pragmas -Wno-bitwise-instead-of-logical)
  # Or the magnetized assembly's loops stay rolled, and their arrays in memory.
  list(APPEND tuisku_options -mllvm -pragma-unroll-threshold=1000000)
elseif(Kokkos_ENABLE_SYCL)
  # Intel's compiler would reorder compensated sums and assume that no number is infinite. A warp is a sub-group.
  list(APPEND tuisku_options -fp-model=precise -fsycl-default-sub-group-size=32 -Wno-bitwise-instead-of-logical)
  target_link_options(tuisku_flags INTERFACE -fp-model=precise)
else()
  # ISO mode would forbid fused multiply-adds, and errno would keep square roots out of vectorised loops.
  list(APPEND tuisku_options -ffp-contract=fast -fno-math-errno -fopenmp-simd -Wno-psabi -Wno-unknown-pragmas)
endif()

if(TUISKU_NATIVE AND NOT tuisku_on_gpu)
  list(APPEND tuisku_options -march=native)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND tuisku_options -mprefer-vector-width=512)
  endif()
  # ccache sees the flag and not the processor that it stands for, so the processor's features join the command line.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=native -dM -E -x c++ /dev/null OUTPUT_VARIABLE features)
  string(MD5 processor "${features}")
  string(SUBSTRING ${processor} 0 8 processor)
  list(APPEND tuisku_options -frandom-seed=${processor})
endif()

target_compile_options(tuisku_flags INTERFACE ${tuisku_options})
