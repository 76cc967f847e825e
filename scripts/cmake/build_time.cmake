# Keeps the build short without slowing a run. The presets compile sources in groups, since most of a compiler's time goes
# to the libraries' headers.
if(tuisku_on_gpu OR Kokkos_EMULATED)
  return()
endif()

# GCC limits inlining by the size of a whole translation unit, so the hot loops are compiled alone.
set_source_files_properties(kernels/dense/symv.cpp kernels/grid/smoother.cpp kernels/grid/stencil.cpp
  kernels/particles/push/advance.cpp kernels/particles/deposit/assemble.cpp kernels/particles/store/create.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A step's loops are all in kernels/.
target_compile_options(tuisku_core PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(src/main.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
