# Third-party libraries: the system's where it has them, and otherwise the headers of a pinned release.
include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

# A compiler for another system can use this one's headers, but not its packages.
if(EMSCRIPTEN)
  set(HOOKE_BORROW_HEADERS ON)
endif()

# Makes the target hooke_NAME. The library is known by its CMake PACKAGE, which defines TARGET, or else by a HEADER
# that releases too old for us lack. FOLDER is where the release at URL keeps its headers; if it is FLAT, they lack the
# folder that HEADER starts with. ALSO is a second folder of headers, beside that one.
function(hooke_use_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "UNLINKED;FLAT" "TARGET;HEADER;SHA256;FOLDER;ALSO" "PACKAGE;URL")
  set(target hooke_${name})
  add_library(${target} INTERFACE)

  if(library_PACKAGE AND NOT HOOKE_BORROW_HEADERS)
    if(NOT TARGET ${library_TARGET})
      find_package(${library_PACKAGE} QUIET CONFIG)
    endif()
    if(TARGET ${library_TARGET} AND library_UNLINKED)
      target_include_directories(${target} SYSTEM INTERFACE
        $<TARGET_PROPERTY:${library_TARGET},INTERFACE_INCLUDE_DIRECTORIES>)
      target_compile_definitions(${target} INTERFACE $<TARGET_PROPERTY:${library_TARGET},INTERFACE_COMPILE_DEFINITIONS>)
      return()
    elseif(TARGET ${library_TARGET})
      target_link_libraries(${target} INTERFACE ${library_TARGET})
      return()
    endif()
  elseif(HOOKE_BORROW_HEADERS)
    find_path(HOOKE_INCLUDE_${name} ${library_HEADER} PATHS /usr/local/include /usr/include /opt/homebrew/include
      PATH_SUFFIXES eigen3 NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  else()
    find_path(HOOKE_INCLUDE_${name} ${library_HEADER})
  endif()

  set(folder "${HOOKE_INCLUDE_${name}}")
  if(NOT folder)
    string(TOUPPER "FETCHCONTENT_SOURCE_DIR_${target}" local_copy)
    list(GET library_URL 0 address)
    if(NOT ${local_copy})
      message(STATUS "Fetching ${address}, for want of ${name}. Offline, install it or set ${local_copy}.")
    endif()
    # There is no such subfolder, so the library's own build stays out of ours.
    FetchContent_Declare(${target} URL ${library_URL} URL_HASH SHA256=${library_SHA256} SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${target})
    set(folder "${${target}_SOURCE_DIR}/${library_FOLDER}")
    if(library_FLAT)
      file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/fetched")
      file(CREATE_LINK "${folder}" "${PROJECT_BINARY_DIR}/fetched/${name}" SYMBOLIC)
      set(folder "${PROJECT_BINARY_DIR}/fetched")
    endif()
    if(NOT EXISTS "${folder}/${library_HEADER}")
      message(FATAL_ERROR "There is no ${library_HEADER} in ${folder}. Install ${name}, or set ${local_copy} to an "
        "unpacked copy of ${address}.")
    endif()
  endif()

  if(HOOKE_BORROW_HEADERS)
    # The host's include folder also holds its C library, so link just these headers into a folder of their own.
    string(REGEX MATCH "^[^/]+" headers "${library_HEADER}")
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/libraries")
    foreach(linked IN LISTS headers library_ALSO)
      file(CREATE_LINK "${folder}/${linked}" "${PROJECT_BINARY_DIR}/libraries/${linked}" SYMBOLIC)
    endforeach()
    set(folder "${PROJECT_BINARY_DIR}/libraries")
  endif()
  target_include_directories(${target} SYSTEM INTERFACE "${folder}")
endfunction()

hooke_use_library(eigen PACKAGE Eigen3 TARGET Eigen3::Eigen HEADER Eigen/Core FOLDER . ALSO unsupported
  URL https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.bz2
      http://deb.debian.org/debian/pool/main/e/eigen3/eigen3_3.4.0.orig.tar.bz2
  SHA256 b4c198460eba6f28d34894e3a5710998818515104d6e74e5cc331ce31e46e626)
hooke_use_library(json PACKAGE nlohmann_json 3.10 TARGET nlohmann_json::nlohmann_json HEADER nlohmann/json.hpp
  FOLDER include
  URL https://github.com/nlohmann/json/archive/refs/tags/v3.11.2.tar.gz
  SHA256 d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273)
hooke_use_library(fmt PACKAGE fmt 8 TARGET fmt::fmt UNLINKED HEADER fmt/args.h FOLDER include
  URL https://github.com/fmtlib/fmt/archive/9.1.0.tar.gz
  SHA256 5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2)
hooke_use_library(fast_float HEADER fast_float/fast_float.h FOLDER include
  URL https://github.com/fastfloat/fast_float/archive/refs/tags/v3.9.0.tar.gz
  SHA256 a10443e13748291709b422b2da49fc6753a1a43bf24205d4600595dfe3d811bb)
hooke_use_library(spectra HEADER Spectra/DavidsonSymEigsSolver.h FOLDER include
  URL https://github.com/yixuan/spectra/archive/refs/tags/v1.0.1.tar.gz
  SHA256 919e3fbc8c539a321fd5a0766966922b7637cc52eb50a969241a997c733789f3)
hooke_use_library(highway HEADER hwy/per_target.h FOLDER .
  URL https://github.com/google/highway/archive/1.0.3.tar.gz
  SHA256 566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e)
hooke_use_library(rapidxml HEADER rapidxml/rapidxml.hpp FOLDER . FLAT
  URL https://downloads.sourceforge.net/project/rapidxml/rapidxml/rapidxml%201.13/rapidxml-1.13.zip
  SHA256 c3f0b886374981bb20fabcf323d755db4be6dba42064599481da64a85f5b3571)

# hooke_libraries stands for every third-party library that the engine uses.
add_library(hooke_libraries INTERFACE)
target_link_libraries(hooke_libraries INTERFACE
  hooke_eigen hooke_json hooke_fmt hooke_fast_float hooke_spectra hooke_highway hooke_rapidxml)

if(HOOKE_PROGRAM AND NOT EMSCRIPTEN)
  hooke_use_library(cli11 PACKAGE CLI11 2.1 TARGET CLI11::CLI11 HEADER CLI/CLI.hpp FOLDER include
    URL https://github.com/CLIUtils/CLI11/archive/v2.1.2.tar.gz
    SHA256 26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb)
endif()
