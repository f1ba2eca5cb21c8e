cmake_minimum_required(VERSION 3.21)
project(hooke VERSION 0.2.0 LANGUAGES CXX)

option(HOOKE_PROGRAM "Build the program, with its pages and the FMU runtime" ${PROJECT_IS_TOP_LEVEL})
option(HOOKE_INSTALL "Have install rules" ${PROJECT_IS_TOP_LEVEL})
option(HOOKE_TESTS "Build the tests, which need GoogleTest and Python" OFF)
option(HOOKE_PYTHON "Build the Python package, which needs nanobind" OFF)
option(HOOKE_UNITY "Compile each folder of the library as one unit, which halves the time" ON)
option(HOOKE_BUNDLE "Compile NLopt and minizip in though the system has them, as a package needs" OFF)
set(HOOKE_OTHER_RUNTIMES "" CACHE STRING "FMU runtimes for other systems, to install with this one's")
set(HOOKE_SANITIZERS "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/compiler.cmake)
include(cmake/libraries.cmake NO_POLICY_SCOPE) # its policy on downloads holds for those below too
include(cmake/examples.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
# Of the files that are one system's own, these are the others'.
if(WIN32)
  set(foreign "posix\\.cpp$")
else()
  set(foreign "windows\\.cpp$")
endif()
list(FILTER library_sources EXCLUDE REGEX "${foreign}")
# These need flags of their own. Highway also includes its kernel again for each instruction set. Only a
# program that exports a unit should need minizip.
set(apart "/(format|version|kernel|fmu|zip)\\.cpp$")
if(EMSCRIPTEN)
  list(FILTER library_sources EXCLUDE REGEX "/(crc32|zip)\\.cpp$") # the pages have no use for these
  string(APPEND apart "|/(rigid_contacts|rod)\\.cpp$")
endif()
hooke_join_folders(library_sources "${PROJECT_SOURCE_DIR}/src" "${apart}")
add_library(hooke STATIC ${library_sources})
add_library(hooke::hooke ALIAS hooke)
target_compile_features(hooke PUBLIC cxx_std_20)
target_include_directories(hooke PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  PRIVATE src "${PROJECT_BINARY_DIR}/generated")
# These are compiled in, so the installed library needs none of them.
target_link_libraries(hooke PRIVATE $<BUILD_INTERFACE:hooke_libraries>)
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  find_package(ZLIB REQUIRED)
  target_link_libraries(hooke PRIVATE Threads::Threads ZLIB::ZLIB $<$<PLATFORM_ID:Darwin>:iconv>)
  include(cmake/minizip.cmake)
endif()
include(cmake/nlopt.cmake)
hooke_precompile(hooke)
# These folders set up, describe and export. They take little time to run, and -O2 takes half as long again to compile.
set(cold_units api api/analysis api/reference io/fmu io/import io/report scene studies studies/fit
  studies/optimise cli)
list(TRANSFORM cold_units REPLACE ".+" "${PROJECT_BINARY_DIR}/units/\\0.cpp")
set_source_files_properties(${cold_units} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
set_source_files_properties(src/base/format.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(src/api/version.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS HOOKE_VERSION="${PROJECT_VERSION}")
if(HOOKE_SANITIZERS MATCHES undefined AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # With these checks inlined in every vector operation, Clang takes over five minutes on the kernel.
  set_source_files_properties(src/solve/integrators/tiled/kernel/kernel.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-fno-sanitize=null,alignment,pointer-overflow,object-size,fuzzer-no-link")
endif()
if(EMSCRIPTEN)
  # Clang flattens only one level of calls, which would leave the planar rows of a heap working on vectors of any length.
  set_source_files_properties(src/contact/rigid_contacts.cpp src/parts/joints/rod.cpp PROPERTIES
    COMPILE_OPTIONS "-mllvm;-inline-threshold=3000")
endif()

if(HOOKE_PROGRAM AND EMSCRIPTEN)
  add_subdirectory(editor/engine)
elseif(HOOKE_PROGRAM)
  file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS cli/*.cpp)
  list(FILTER program_sources EXCLUDE REGEX "/parse.cpp$|${foreign}")
  hooke_join_folders(program_sources "${PROJECT_SOURCE_DIR}" "windows\\.cpp$") # windows.h takes names of ours
  if(WIN32)
    enable_language(RC)
    list(APPEND program_sources cli/hooke.rc)
    set_source_files_properties(cli/hooke.rc PROPERTIES OBJECT_DEPENDS "${PROJECT_SOURCE_DIR}/cli/hooke.manifest")
  endif()
  add_executable(hooke_cli ${program_sources})
  target_include_directories(hooke_cli PRIVATE . cli)
  set_target_properties(hooke_cli PROPERTIES OUTPUT_NAME hooke)
  # Reading the arguments takes no time to run, and a long time to optimise. It is linked after the library, or its
  # slow copies of the standard templates would serve the whole program.
  add_library(hooke_arguments STATIC cli/parse.cpp)
  target_compile_options(hooke_arguments PRIVATE -O0)
  target_link_libraries(hooke_arguments PRIVATE hooke::hooke hooke_cli11 hooke_fmt)
  target_link_libraries(hooke_cli PRIVATE hooke::hooke hooke_arguments hooke_fmt)
  target_compile_definitions(hooke_arguments PUBLIC FMT_HEADER_ONLY)
  add_subdirectory(fmu)
  include(cmake/pages.cmake)

  # The benchmarks' baseline gets every advantage, so that beating it means something.
  add_executable(plain_loop EXCLUDE_FROM_ALL bench/plain_loop.cpp)
  target_compile_options(plain_loop PRIVATE -O3 -march=native)
  add_executable(limits EXCLUDE_FROM_ALL bench/limits.cpp)
  target_compile_options(limits PRIVATE -O3 -march=native)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(limits PRIVATE -mprefer-vector-width=512)
  endif()
endif()

if(HOOKE_PYTHON)
  add_subdirectory(python)
endif()

if(HOOKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(HOOKE_INSTALL AND NOT EMSCRIPTEN)
  include(cmake/install.cmake)
endif()
