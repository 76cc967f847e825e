# The Kokkos Tools library. It takes one C header from Kokkos and links none of it, so it serves any Kokkos program.
file(GLOB profiler_sources CONFIGURE_DEPENDS src/profiler/tool/*.cpp)
add_library(tuisku_profiler MODULE ${profiler_sources})
target_include_directories(tuisku_profiler PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(tuisku_profiler SYSTEM PRIVATE
  $<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(tuisku_profiler
  PRIVATE tuisku_flags MPI::MPI_CXX fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads)
# Kokkos loads a tool's symbols globally, so all but the hooks are hidden.
set_target_properties(tuisku_profiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
install(TARGETS tuisku_profiler LIBRARY DESTINATION lib)
add_dependencies(tuisku tuisku_profiler)
