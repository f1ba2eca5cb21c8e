set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# In another's project, these are that project's to choose.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()
add_compile_options(-Wall -Wextra -fno-math-errno)
# Wide vectors pass only between functions that are compiled into one: see src/math/lanes.hpp.
add_compile_options(-Wno-psabi)
# GCC cannot tell that a vector of run-time size reads only the components that it has written.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# It also takes the source files of a joined unit for headers, and warns of their private types.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

if(NOT EMSCRIPTEN)
  # The library also goes into shared objects. With hidden symbols that costs no speed.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
endif()

if(MINGW)
  # GCC spills AVX registers as if Windows' stack were aligned for them (GCC bug 54412).
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  # A caller would keep values in the registers that its own copy of an inline function spares, though the linker may
  # choose a copy that was optimised otherwise.
  add_compile_options(-fno-ipa-ra)
  # The programs then need no DLL but Windows' own, and each thread has the stack that it has on Linux.
  add_link_options(-static LINKER:--stack,8388608)
endif()

if(MINGW AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
  # A path gives its text as UTF-8, but takes it as Latin-1 (GCC bug 95048). This copy of its header mends that.
  find_file(HOOKE_PATH_HEADER bits/fs_path.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH REQUIRED)
  file(READ "${HOOKE_PATH_HEADER}" header)
  string(REPLACE "_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>" "_UCvt : std::codecvt_utf8_utf16<wchar_t>"
    header "${header}")
  file(CONFIGURE OUTPUT mended/bits/fs_path.h CONTENT "@header@" @ONLY)
  include_directories(SYSTEM "${PROJECT_BINARY_DIR}/mended")
endif()

find_program(HOOKE_CCACHE ccache)
if(HOOKE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without the first it does not cache what uses a precompiled header. The second lets a copy of the source, such as
  # pip makes, share the objects. The third spares a run of the preprocessor for each file that is not cached.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros
    "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_DEPEND=1 "${HOOKE_CCACHE}")
endif()

if(HOOKE_SANITIZERS)
  add_compile_options(-fsanitize=${HOOKE_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1)
  add_link_options(-fsanitize=${HOOKE_SANITIZERS})
endif()

if(EMSCRIPTEN)
  add_compile_options(-msimd128 -fwasm-exceptions)
  add_link_options(-msimd128 -fwasm-exceptions -sALLOW_MEMORY_GROWTH=1)
endif()

# Reading these is nearly half of the time that a file takes to compile.
function(hooke_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <cmath> <deque> <filesystem> <functional> <map>
    <memory> <optional> <span> <stdexcept> <string> <variant> <vector> <fmt/core.h> ${ARGN})
endfunction()

# Replaces the files in the list `name` by one unit for each folder, but for those that match `apart`. Headers and
# templates are then compiled once a folder. Unlike CMake's own unity builds, the units name their files from `root`, so
# that ccache can share them between copies of the source.
function(hooke_join_folders name root apart)
  set(units "")
  foreach(source IN LISTS ${name})
    if(NOT HOOKE_UNITY OR source MATCHES "${apart}")
      list(APPEND units "${source}")
      continue()
    endif()
    file(RELATIVE_PATH path "${root}" "${source}")
    cmake_path(GET path PARENT_PATH folder)
    string(REGEX REPLACE "^(cli|parts)/.*" "\\1" folder "${folder}") # these share nearly all their templates
    list(APPEND folders "${folder}")
    string(APPEND text_${folder} "#include \"${path}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    file(CONFIGURE OUTPUT "units/${folder}.cpp" CONTENT "${text_${folder}}")
    list(APPEND units "${PROJECT_BINARY_DIR}/units/${folder}.cpp")
  endforeach()
  set(${name} "${units}" PARENT_SCOPE)
endfunction()
