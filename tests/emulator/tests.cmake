# The tests of the preset `emulated`.

# A copy of the program in which `source` is compiled with one text of `file` replaced.
function(mutant name source file text replacement)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/mutants/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} original)
  string(REPLACE "${text}" "${replacement}" mutated "${original}")
  if(mutated STREQUAL original)
    message(FATAL_ERROR "${file} no longer holds what the mutant ${name} replaces")
  endif()
  file(CONFIGURE OUTPUT ${folder}/${file} CONTENT "@mutated@" @ONLY)
  file(CONFIGURE OUTPUT ${folder}/mutant.cpp CONTENT "#include \"${source}\"\n")
  add_executable(mutant_${name} ${folder}/mutant.cpp $<TARGET_OBJECTS:tuisku>)
  target_include_directories(mutant_${name} BEFORE PRIVATE ${folder})
  target_link_libraries(mutant_${name} PRIVATE tuisku_core)
  if(source MATCHES ^kernels/)
    target_link_libraries(mutant_${name} PRIVATE Kokkos::kokkoskernels)
  endif()
  target_compile_options(mutant_${name} PRIVATE -w)
  target_link_options(mutant_${name} PRIVATE -Wl,--allow-multiple-definition)  # the first counts
endfunction()

mutant(barrier kernels/batch.cpp kernels/batch.cpp "team.team_barrier();  // where a launch would have ended" "")
mutant(fence src/comm/communicator.cpp src/comm/communicator.cpp "wait_for_device();  // for what is to be sent" "")
mutant(second_queue kernels/dense/tile_algebra.cpp kernels/dense/tile_algebra.cpp "return wait_for_device();" "return;")
mutant(host_read src/comm/migration.cpp src/comm/migration.cpp "comm_.max(first_.back())" "comm_.max(movers.first(27))")
mutant(kernel_read kernels/grid/basis.cpp kernels/grid/basis.cpp "int(h.size()), basis.data()" "int(h.size()), h.data()")
mutant(device_pointer src/comm/communicator.cpp src/comm/communicator.cpp "staged() ? post(" "false ? post(")
mutant(atomic kernels/dense/symv.cpp kernels/dense/symv_team.hpp "add_atomically(y[row + own_row(k)], y_rows[k]);"
  "y[row + own_row(k)] += y_rows[k];")
mutant(shuffle kernels/dense/symv.cpp kernels/dense/symv_team.hpp "if (warp >= warps) return;"
  "if (warp >= warps || team.team_rank() == 1) return;")

tuisku_test(unit THREADS 1 CORES 1 COMMAND ${CMAKE_COMMAND} -E env TUISKU_EMULATED_SEED=2 $<TARGET_FILE:tuisku_tests>)
tuisku_test(unit.2_ranks THREADS 1 CORES 2
  COMMAND ${CMAKE_COMMAND} -E env TUISKU_EMULATED_SEED=3
    ${on_ranks} 2 $<TARGET_FILE:tuisku_tests> [ranks])
set(counted unit unit.2_ranks)
foreach(name first_hour runs memory mutants tuning)
  python_test(${name} python/emulated/test_${name}.py)
  list(APPEND counted ${name})
endforeach()
set_tests_properties(first_hour PROPERTIES COST 1000)  # the longest, so it must start first

if(EMULATOR_COVERAGE)
  add_test(NAME clear_counts COMMAND find ${PROJECT_BINARY_DIR} -name *.gcda -delete)
  python_test(coverage python/emulated/test_coverage.py)
  set_tests_properties(clear_counts PROPERTIES FIXTURES_SETUP counts)
  set_tests_properties(${counted} PROPERTIES FIXTURES_REQUIRED counts)
  set_tests_properties(coverage PROPERTIES DEPENDS "${counted}")
endif()
