# With Clang's sanitizers, the code from a deck's bytes to its plan is compiled once more, with libFuzzer's coverage.
set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB fuzzed ${src}/deck/*.cpp ${src}/geometry/*.cpp ${src}/sim/bodies/*.cpp ${src}/sim/planning/*.cpp ${src}/sim/problem.cpp)
add_executable(plan_fuzzer EXCLUDE_FROM_ALL plan_fuzzer.cpp ${fuzzed})
set_target_properties(plan_fuzzer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_link_libraries(plan_fuzzer PRIVATE tuisku_core ${yaml_target})
target_compile_options(plan_fuzzer PRIVATE -fsanitize=fuzzer)
# The library has those functions too, joined with others that are needed. The first definition counts.
target_link_options(plan_fuzzer PRIVATE -fsanitize=fuzzer LINKER:--allow-multiple-definition)
