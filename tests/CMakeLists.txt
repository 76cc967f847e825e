find_package(Catch2 REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/(emulator/.*|profiler/.*|fuzz/plan_fuzzer|mpich/yield|energy/vendors)\\.cpp$")
if(Kokkos_EMULATED)
  list(FILTER test_sources INCLUDE REGEX "/tests/(kernels/|support/|src/comm_test|runs/costs_test)")
endif()
add_executable(tuisku_tests ${test_sources})
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(tuisku_tests PRIVATE tuisku_core Catch2::Catch2)
target_compile_definitions(tuisku_tests PRIVATE TUISKU_INPUTS="${PROJECT_SOURCE_DIR}/inputs")
# The tests' own loops are short, and optimising them would take longer than running them.
target_compile_options(tuisku_tests PRIVATE -O1)

if(TUISKU_FUZZ)
  add_subdirectory(fuzz)
endif()

# Open MPI's settings for containers and for more ranks than cores, and to start and end sooner. Other MPIs ignore them.
set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_btl=self,vader
  OMPI_MCA_pml=ob1 OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_odls_base_sigkill_timeout=0)

if(MPI_EXECUTABLE_SUFFIX STREQUAL .mpich)
  add_library(mpich_yield MODULE mpich/yield.cpp)
  target_link_libraries(mpich_yield PRIVATE ${CMAKE_DL_LIBS})
  list(APPEND environment LD_PRELOAD=$<TARGET_FILE:mpich_yield> UCX_TLS=self,sm)
endif()

# Open MPI's launcher can write to a rank that has already ended, and so die of SIGPIPE after a test has passed.
set(on_ranks bash -c "trap '' PIPE && exec \"$@\"" launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})

# A test with the label long.middle is in the long tier, and in the middle one that CI runs.
function(tuisku_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "THREADS;CORES;LABEL" "COMMAND")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set(seconds 360)  # a hang must fail within minutes
  if(test_LABEL MATCHES long OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
    set(seconds 3000)
  elseif(Kokkos_EMULATED)
    set(seconds 900)
  endif()
  # Of two runs that start at once without a launcher, one may remove the folder that Open MPI is making for the other.
  set(own_folder OMPI_MCA_orte_tmpdir_base=${CMAKE_CURRENT_BINARY_DIR}/mpi/${name})
  set_tests_properties(${name} PROPERTIES LABELS "${test_LABEL}" TIMEOUT ${seconds} PROCESSORS ${test_CORES}
    ENVIRONMENT "${environment};${own_folder};OMP_NUM_THREADS=${test_THREADS};TUISKU_SHAPES=")
endfunction()

set(TUISKU_PYTHON python3 CACHE STRING "A Python that has 'scripts/python[test]' installed, for the tests of output and restarts")
set(pytest bash ${CMAKE_CURRENT_SOURCE_DIR}/python/pytest.sh "${TUISKU_PYTHON}")
function(python_test name script)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "LABEL" "WITH")
  tuisku_test(${name} THREADS 1 CORES 1 LABEL "${test_LABEL}"
    COMMAND ${CMAKE_COMMAND} -E env TUISKU=$<TARGET_FILE:tuisku> MPIEXEC=${MPIEXEC_EXECUTABLE} ${test_WITH}
      ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endfunction()

if(Kokkos_EMULATED)
  include(emulator/tests.cmake)
  return()
endif()

# Programs that are not Tuisku, for python/test_profile.py.
foreach(guest guest guest_mpi)
  add_executable(${guest} profiler/guest.cpp)
  target_link_libraries(${guest} PRIVATE Kokkos::kokkos Threads::Threads)
  target_compile_options(${guest} PRIVATE -O1)
endforeach()
target_link_libraries(guest_mpi PRIVATE MPI::MPI_CXX)
target_compile_definitions(guest_mpi PRIVATE GUEST_MPI)

add_library(spoiler MODULE profiler/spoiler.cpp)
target_include_directories(spoiler SYSTEM PRIVATE $<TARGET_PROPERTY:Kokkos::kokkos,INTERFACE_INCLUDE_DIRECTORIES>)

add_library(energy_vendors MODULE energy/vendors.cpp)
add_dependencies(tuisku_tests energy_vendors)
target_compile_definitions(tuisku_tests PRIVATE TUISKU_ENERGY_VENDORS="$<TARGET_FILE:energy_vendors>")

# Long runs on small grids gain nothing from threads, which would starve each other on a busy machine.
set(long_runs [=[[#convergence_test],[#physics_test],[#random_decks_test],[#shortcuts_test],[#surfaces_test],[#wires_test]]=])
string(REPLACE "," "~" all_others "~${long_runs}")
tuisku_test(unit THREADS 2 CORES 2 COMMAND tuisku_tests --filenames-as-tags ${all_others})
tuisku_test(unit.long_runs THREADS 1 CORES 1 COMMAND tuisku_tests --filenames-as-tags ${long_runs})
set_tests_properties(unit.long_runs PROPERTIES COST 100)
function(unit_test_on ranks tag label)
  tuisku_test(unit.${ranks}_ranks THREADS 1 CORES ${ranks} LABEL ${label}
    COMMAND ${on_ranks} ${ranks} $<TARGET_FILE:tuisku_tests> ${tag})
endfunction()
unit_test_on(2 [ranks] quick)
unit_test_on(3 [ranks] long.middle)
unit_test_on(4 [ranks] long)
unit_test_on(6 [ranks] long)
unit_test_on(8 [many_ranks] quick)
unit_test_on(27 [many_ranks] long)

tuisku_test(command_line THREADS 1 CORES 2
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/runs/command_line.sh $<TARGET_FILE:tuisku> ${MPIEXEC_EXECUTABLE})

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} python/test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE ".*test_(.*)\\.py" "python.\\1" name ${script})
  if(name MATCHES "tutorial|readme|growth|suite")
    python_test(${name} ${script} LABEL long.middle)
  elseif(name MATCHES "tune|pairs_in_full|far_walls|references|discharges")
    python_test(${name} ${script} LABEL long)
  else()
    python_test(${name} ${script})
  endif()
endforeach()
python_test(python.more_random_decks python/test_random_decks.py LABEL long WITH RANDOM_DECKS=120)
set_tests_properties(python.readme python.tutorial PROPERTIES PROCESSORS 2)
set_tests_properties(python.restart PROPERTIES COST 120)  # the longest, so it must not start last

set(long_decks cube disc probe_1 probe_5 floating_sphere repelled_plate_1 repelled_plate_20
  repelled_sphere_1 repelled_sphere_10 repelled_sphere_20 charging_sphere floating_hydrogen sunlit_sphere emitting_wall photoelectron_sheath
  isotropization equilibration)
file(GLOB decks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/inputs/validation/*.yaml)
foreach(deck ${decks})
  get_filename_component(name ${deck} NAME_WE)
  set(label quick)
  if(name IN_LIST long_decks)
    set(label long)
  endif()
  tuisku_test(validation.${name} THREADS 1 CORES 1 LABEL ${label} COMMAND tuisku ${deck})
endforeach()

foreach(name particles solver symv balanced boltzmann discharge uneven)
  tuisku_test(benchmark.${name} THREADS 1 CORES 1 COMMAND tuisku ${PROJECT_SOURCE_DIR}/inputs/benchmark/${name}.yaml)
endforeach()

set_tests_properties(benchmark.particles benchmark.symv benchmark.boltzmann benchmark.discharge benchmark.uneven
  PROPERTIES LABELS long)  # other tests have their like

set(label_of_probe long.middle)
set(label_of_spacecraft long.middle)
set(label_of_sunlit_satellite long)
set(label_of_mirror_collector long)
set(label_of_dust_grain long.middle)
foreach(name probe spacecraft sunlit_satellite dust_grain mirror_collector)
  tuisku_test(example.${name} THREADS 1 CORES 1 LABEL ${label_of_${name}}
    COMMAND tuisku ${PROJECT_SOURCE_DIR}/inputs/${name}.yaml --strict)
endforeach()
tuisku_test(example.glow THREADS 1 CORES 1 LABEL long COMMAND tuisku ${PROJECT_SOURCE_DIR}/inputs/discharge/glow.yaml --strict)
tuisku_test(example.discharge THREADS 1 CORES 1 LABEL long COMMAND tuisku ${PROJECT_SOURCE_DIR}/inputs/discharge/probe.yaml --strict)

tuisku_test(accept.long THREADS 1 CORES 2 LABEL long
  COMMAND ${CMAKE_COMMAND} -E env TUISKU=$<TARGET_FILE:tuisku> MPIEXEC=${MPIEXEC_EXECUTABLE}
    ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/long/test_accept.py)
tuisku_test(steady.long THREADS 1 CORES 2 LABEL long
  COMMAND ${CMAKE_COMMAND} -E env TUISKU=$<TARGET_FILE:tuisku> MPIEXEC=${MPIEXEC_EXECUTABLE}
    ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/long/test_steady.py)
set_tests_properties(accept.long PROPERTIES RUN_SERIAL ON)
tuisku_test(suite.600MB THREADS 1 CORES 2 LABEL long COMMAND ${on_ranks} 2 $<TARGET_FILE:tuisku> suite --size 600MB)

add_subdirectory(sites)
