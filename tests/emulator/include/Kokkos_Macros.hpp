#pragma once

#define KOKKOS_VERSION 40600
#define KOKKOS_ENABLE_CUDA
#define KOKKOS_LAMBDA [=]
#define KOKKOS_INLINE_FUNCTION inline
#define KOKKOS_FORCEINLINE_FUNCTION inline __attribute__((always_inline))
