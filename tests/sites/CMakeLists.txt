# Each of these starts its own Slurm or its own hosts, for which it needs root or sudo.
foreach(name slurm lumi reframe jube hosts)
  set(wrapper with_slurm.sh)
  if(name STREQUAL hosts)
    set(wrapper with_hosts.sh)
  endif()
  tuisku_test(sites.${name} THREADS 1 CORES 2 LABEL long
    COMMAND ${CMAKE_COMMAND} -E env TUISKU=$<TARGET_FILE:tuisku> bash ${CMAKE_CURRENT_SOURCE_DIR}/${wrapper}
      ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()

tuisku_test(sites.easybuild THREADS 1 CORES 2 LABEL long COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_easybuild.py)
