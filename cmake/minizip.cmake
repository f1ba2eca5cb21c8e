# zlib's minizip, for FMUs: the system's library, or else two files of a pinned release that are compiled into ours.
if(NOT HOOKE_BUNDLE)
  find_path(HOOKE_INCLUDE_minizip minizip/zip.h)
  find_library(HOOKE_LIBRARY_minizip minizip)
  if(HOOKE_INCLUDE_minizip AND HOOKE_LIBRARY_minizip)
    target_include_directories(hooke SYSTEM PRIVATE "${HOOKE_INCLUDE_minizip}")
    target_link_libraries(hooke PRIVATE "${HOOKE_LIBRARY_minizip}")
    return()
  endif()
endif()

FetchContent_Declare(hooke_minizip SOURCE_SUBDIR none
  URL http://deb.debian.org/debian/pool/main/z/zlib/zlib_1.2.13.dfsg.orig.tar.bz2
      https://snapshot.debian.org/archive/debian/20230611T000000Z/pool/main/z/zlib/zlib_1.2.13.dfsg.orig.tar.bz2
  URL_HASH SHA256=71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1)
FetchContent_MakeAvailable(hooke_minizip)
enable_language(C)

set(contrib "${hooke_minizip_SOURCE_DIR}/contrib")
add_library(hooke_minizip OBJECT "${contrib}/minizip/zip.c" "${contrib}/minizip/ioapi.c")
set_target_properties(hooke_minizip PROPERTIES COMPILE_OPTIONS "-w;-O1;-DNOCRYPT" C_VISIBILITY_PRESET hidden)
target_link_libraries(hooke_minizip PRIVATE ZLIB::ZLIB)
target_sources(hooke PRIVATE $<TARGET_OBJECTS:hooke_minizip>)
set_source_files_properties(src/io/fmu/zip.cpp PROPERTIES INCLUDE_DIRECTORIES "${contrib}")
