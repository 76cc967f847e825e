# The programming models of `tuisku bench models`. Kokkos' port is part of the program. Each other is one source that
# its own compiler turns into a library in lib/tuisku/, where the program looks for it.
set(port_sources ${PROJECT_SOURCE_DIR}/kernels/models/ports)
set(port_directory ${PROJECT_BINARY_DIR}/lib/tuisku)
file(MAKE_DIRECTORY ${port_directory})
file(GLOB port_headers kernels/models/*.hpp kernels/models/plain/*.hpp physics/*.hpp)
add_custom_target(tuisku_ports)
add_dependencies(tuisku_core tuisku_ports)

get_target_property(sources tuisku_kernels SOURCES)
list(FILTER sources EXCLUDE REGEX "kernels/models/ports/")
set_target_properties(tuisku_kernels PROPERTIES SOURCES "${sources}")
set_source_files_properties(kernels/models/kokkos.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Adds a model to listed_models, with the lines of its sources that are neither blank nor comments.
function(list_model name)
  set(lines 0)
  foreach(source ${ARGN})
    file(READ ${source} text)
    string(REGEX REPLACE "//[^\n]*" "" text "${text}")
    string(REGEX REPLACE "[^\n]*[^ \n][^\n]*" "x" text "${text}")
    string(REGEX REPLACE "[^x]" "" text "${text}")
    string(LENGTH "${text}" count)
    math(EXPR lines "${lines} + ${count}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(listed_models "${listed_models}{\"${name}\", ${lines}}, " PARENT_SCOPE)
endfunction()

# The compiler is given with the flags that choose its model and its device.
function(compile_port library source compiler)
  separate_arguments(compiler UNIX_COMMAND "${compiler}")
  get_filename_component(name ${library} NAME)
  add_custom_command(OUTPUT ${library} DEPENDS ${source} ${port_headers} ${ARGN} COMMENT "Building the port ${name}"
    COMMAND ${compiler} -std=c++17 -O3 -shared -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/kernels/models/plain
      ${source} -o ${library} VERBATIM)
endfunction()

macro(add_port name source default compiler)
  string(TOUPPER TUISKU_MODEL_${name} switch)
  option(${switch} "Build the ${name} port of `tuisku bench models`" ${default})
  set(${switch}_COMPILER "" CACHE STRING "Its compiler and flags, in place of: ${compiler}")
  list_model(${name} ${port_sources}/${source})
  if(${switch})
    if(${switch}_COMPILER)
      compile_port(${port_directory}/${name}.so ${port_sources}/${source} "${${switch}_COMPILER}")
    else()
      compile_port(${port_directory}/${name}.so ${port_sources}/${source} "${compiler}")
    endif()
    target_sources(tuisku_ports PRIVATE ${port_directory}/${name}.so)
    install(FILES ${port_directory}/${name}.so DESTINATION lib/tuisku)
  else()
    file(REMOVE ${port_directory}/${name}.so)
  endif()
endmacro()

# Kokkos is charged with the production kernels' loops, in the variants for both kinds of processor.
file(GLOB kokkos_sources kernels/models/kokkos.cpp kernels/simd.hpp kernels/dense/stream.cpp kernels/dense/symv.cpp
  kernels/dense/symv_*.hpp kernels/grid/node_loop.hpp kernels/grid/reductions.cpp kernels/grid/stencil.cpp
  kernels/particles/lanes.hpp kernels/particles/deposit/*_deposit.hpp kernels/particles/push/*pp)
set(listed_models "")
list_model(kokkos ${kokkos_sources})

set(host_flags "-fPIC -ffp-contract=fast -fno-math-errno -Wall -Wextra -Wno-psabi")
set(native ${tuisku_options})
list(FILTER native INCLUDE REGEX "^-m(arch|prefer)|^-frandom-seed")
list(JOIN native " " native)
# GCC 12's table of offloaded functions is not position-independent.
string(JOIN " " gcc_offload -foffload=nvptx-none -foffload-options=nvptx-none=-misa=sm_80 -fcf-protection=none
  -fno-stack-protector -Wl,-z,notext)
set(has_openmp OFF)
set(openmp_compiler g++)
if(Kokkos_ENABLE_OPENMP AND NOT tuisku_on_gpu)
  set(has_openmp ON)
  set(openmp_compiler "${CMAKE_CXX_COMPILER} ${CMAKE_CXX_FLAGS}")
endif()

add_port(openmp openmp.cpp ${has_openmp} "${openmp_compiler} -fopenmp ${host_flags} ${native}")
add_port(openmp_target openmp_target.cpp OFF "g++ -fopenmp ${gcc_offload} ${host_flags} ${native}")
add_port(openacc openacc.cpp OFF "g++ -fopenacc ${gcc_offload} ${host_flags} ${native}")
add_port(cuda cuda_hip.cpp OFF "nvcc -x cu -arch=sm_80 --expt-relaxed-constexpr -Xcompiler -fPIC")
add_port(hip cuda_hip.cpp OFF "hipcc --offload-arch=gfx90a -munsafe-fp-atomics -fPIC")
add_port(sycl sycl.cpp OFF "icpx -fsycl -fp-model=precise -fPIC")

# The native port's kernels on the host, through a stand-in for CUDA's runtime.
if(TUISKU_TESTS AND has_openmp)
  set(stand_in ${PROJECT_BINARY_DIR}/stand_in/cuda.so)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/stand_in)
  compile_port(${stand_in} ${port_sources}/cuda_hip.cpp
    "${CMAKE_CXX_COMPILER} ${host_flags} '-I${PROJECT_SOURCE_DIR}/tests/models'" tests/models/cuda_runtime.h)
  target_sources(tuisku_ports PRIVATE ${stand_in})
endif()

configure_file(src/bench/model_list.cpp.in generated/model_list.cpp @ONLY)
target_sources(tuisku_core PRIVATE ${PROJECT_BINARY_DIR}/generated/model_list.cpp)
