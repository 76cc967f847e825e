# Puts the benchmark decks into the program, so that a run can tell what has been changed in its copy.
file(GLOB decks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/inputs/benchmark/*.yaml
  ${PROJECT_SOURCE_DIR}/inputs/suite/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${decks})
set(entries "")
foreach(deck ${decks})
  get_filename_component(name ${deck} NAME_WE)
  file(READ ${deck} text)
  string(APPEND entries "{\"${name}\", R\"deck(${text})deck\"},\n")
endforeach()
set(benchmark_decks_source ${PROJECT_BINARY_DIR}/generated/benchmark_decks.cpp)
configure_file(${PROJECT_SOURCE_DIR}/src/deck/benchmark_decks.cpp.in ${benchmark_decks_source} @ONLY)
