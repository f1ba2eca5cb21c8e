# build-windows/hooke runs hooke.exe under Wine, for whatever takes the path of a program.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/hooke"
  CONTENT "#!/bin/sh\nexec '${CMAKE_CURRENT_SOURCE_DIR}/wine.sh' '$<TARGET_FILE:hooke_cli>' \"$@\"\n"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

foreach(helper host stand_in)
  add_executable(${helper} ${helper}.cpp)
  target_link_options(${helper} PRIVATE -municode)
endforeach()
# As much as most hosts give a thread.
target_link_options(host PRIVATE LINKER:--stack,1048576)

add_test(NAME windows COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/on_windows.py")
set_tests_properties(windows PROPERTIES
  ENVIRONMENT "HOOKE_PROGRAM=${PROJECT_BINARY_DIR}/hooke;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
