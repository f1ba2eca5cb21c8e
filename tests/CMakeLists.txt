if(CMAKE_CROSSCOMPILING)
  set(HOOKE_GOOGLETEST /usr/src/googletest CACHE PATH "GoogleTest's source, to compile for the other system")
  set(INSTALL_GTEST OFF)
  add_subdirectory("${HOOKE_GOOGLETEST}" googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest REQUIRED CONFIG)
endif()
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp machines/*.cpp)
add_executable(hooke_tests ${test_sources})
# Only the link waits for the program; add_dependencies would hold up the compiling too.
set_target_properties(hooke_tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" LINK_DEPENDS $<TARGET_FILE:hooke_cli>)
target_include_directories(hooke_tests PRIVATE "${PROJECT_SOURCE_DIR}/src" .)
target_compile_definitions(hooke_tests PRIVATE
  HOOKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" HOOKE_PROGRAM="$<TARGET_FILE:hooke_cli>")
target_compile_options(hooke_tests PRIVATE $<$<CONFIG:Release>:-O1>)
hooke_precompile(hooke_tests <gmock/gmock.h>)
target_link_libraries(hooke_tests PRIVATE hooke::hooke hooke_libraries GTest::gmock_main)

add_subdirectory(fuzz)

set(shards 4)
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME engine_${shard} COMMAND hooke_tests --gtest_brief=1)
  set_tests_properties(engine_${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}")
endforeach()

# The planar tests of joints and contact again, in a tilted plane in space. Three are unstable out of their plane.
add_test(NAME tilted_plane COMMAND hooke_tests --gtest_brief=1
  "--gtest_filter=Joints.*:*Collide.*:*Friction.*:*Ground.*:*Impacts.*:*Seams*:*SoftBody.*:*Solids.*:*Terrain.*:*ContactScenes*-*LightFootUnderAHeavyLoad*:*ThreeCranks*/rk4:*StraightChain*/verlet")
set_tests_properties(tilted_plane PROPERTIES ENVIRONMENT HOOKE_TILTED=1)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.py)
if(WIN32)
  add_subdirectory(windows)
  list(FILTER scripts INCLUDE REGEX "^cli/")
endif()
foreach(script IN LISTS scripts)
  string(REPLACE "_test.py" "" name "${script}")
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT
    "HOOKE_PROGRAM=$<TARGET_FILE_DIR:hooke_cli>/hooke;HOOKE_SANITIZERS=${HOOKE_SANITIZERS};HOOKE_COMPILER=${CMAKE_CXX_COMPILER}")
endforeach()
