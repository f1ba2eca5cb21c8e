# Only the preset `fuzz` can build this. The others have it for the linter.
file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cpp)
add_executable(hooke_fuzz EXCLUDE_FROM_ALL ${fuzz_sources})
set_target_properties(hooke_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(hooke_fuzz PRIVATE "${PROJECT_SOURCE_DIR}/src" ..)
target_link_libraries(hooke_fuzz PRIVATE hooke::hooke hooke_libraries)
target_link_options(hooke_fuzz PRIVATE -fsanitize=fuzzer)
