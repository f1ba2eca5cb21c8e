# NLopt, for `optimise`: the system's shared library, or else a pinned release that is compiled into ours.
set(HOOKE_LINKS_NLOPT OFF)
if(NOT HOOKE_BUNDLE AND NOT EMSCRIPTEN)
  find_package(NLopt 2.6 QUIET CONFIG)
  if(TARGET NLopt::nlopt)
    set(HOOKE_LINKS_NLOPT ON)
    # Its functions link without NLOPT_DLL, which would keep ccache from sharing our objects with a package's build.
    set_target_properties(NLopt::nlopt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "")
    target_link_libraries(hooke PRIVATE NLopt::nlopt)
    return()
  endif()
endif()

FetchContent_Declare(hooke_nlopt SOURCE_SUBDIR none
  URL https://github.com/stevengj/nlopt/archive/refs/tags/v2.7.1.tar.gz
      http://deb.debian.org/debian/pool/main/n/nlopt/nlopt_2.7.1.orig.tar.gz
  URL_HASH SHA256=db88232fa5cef0ff6e39943fc63ab6074208831dc0031cf1545f6ecd31ae2a1a)
FetchContent_MakeAvailable(hooke_nlopt)
enable_language(C)

set(nlopt "${hooke_nlopt_SOURCE_DIR}/src")
file(GLOB nlopt_sources "${nlopt}/algs/*/*.c" "${nlopt}/util/*.c" "${nlopt}/api/general.c" "${nlopt}/api/options.c"
  "${nlopt}/api/optimize.c" "${nlopt}/api/deprecated.c")
# Luksan's methods are under the LGPL. Without them, all of it is under the MIT licence or the like.
list(FILTER nlopt_sources EXCLUDE REGEX "/algs/(luksan|cquad|subplex|stogo|ags)/|(test|tstc|DIRparallel|getopt)\\.c$")
file(GLOB nlopt_folders LIST_DIRECTORIES true "${nlopt}/algs/*")
file(CONFIGURE OUTPUT nlopt/luksan.h CONTENT [[
#define luksan_plis(...) NLOPT_INVALID_ARGS
#define luksan_plip(...) NLOPT_INVALID_ARGS
#define luksan_pnet(...) NLOPT_INVALID_ARGS
]])
file(CONFIGURE OUTPUT nlopt/nlopt_config.h CONTENT [[
#define MAJOR_VERSION 2
#define MINOR_VERSION 7
#define BUGFIX_VERSION 1
#define HAVE_COPYSIGN
#define HAVE_FPCLASSIFY
#define HAVE_ISINF
#define HAVE_ISNAN
#define HAVE_STDINT_H
#define HAVE_TIME
#define HAVE_UINT32_T
#define THREADLOCAL _Thread_local
]])

add_library(hooke_nlopt OBJECT ${nlopt_sources})
set_target_properties(hooke_nlopt PROPERTIES COMPILE_OPTIONS "-w;-O1" C_VISIBILITY_PRESET hidden)
target_include_directories(hooke_nlopt PRIVATE "${PROJECT_BINARY_DIR}/nlopt" "${nlopt}/api" "${nlopt}/util"
  ${nlopt_folders})
target_sources(hooke PRIVATE $<TARGET_OBJECTS:hooke_nlopt>)
set_source_files_properties(src/studies/optimise/optimise.cpp "${PROJECT_BINARY_DIR}/units/studies/optimise.cpp"
  PROPERTIES INCLUDE_DIRECTORIES "${nlopt}/api")
