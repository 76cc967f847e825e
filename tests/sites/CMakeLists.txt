# Each of these starts its own Slurm, for which it needs root or sudo.
foreach(name slurm lumi reframe)
  tuisku_test(sites.${name} THREADS 1 CORES 2 LABEL long
    COMMAND ${CMAKE_COMMAND} -E env TUISKU=$<TARGET_FILE:tuisku> bash ${CMAKE_CURRENT_SOURCE_DIR}/with_slurm.sh
      ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()
