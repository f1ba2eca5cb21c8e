# The engine that `hooke export` puts in every unit. It must load in any host, so it brings its own C++ library and
# zlib, and shows only the standard's functions.
add_library(hooke_fmu MODULE functions.cpp resources.cpp serial.cpp unit.cpp)
set_target_properties(hooke_fmu PROPERTIES PREFIX "" OUTPUT_NAME hooke-fmu CXX_VISIBILITY_PRESET default
  SUFFIX "${CMAKE_SHARED_LIBRARY_SUFFIX}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(hooke_fmu SYSTEM PRIVATE ${ZLIB_INCLUDE_DIRS})
find_library(HOOKE_STATIC_ZLIB NAMES libz.a z REQUIRED)
target_link_libraries(hooke_fmu PRIVATE hooke::hooke hooke_fast_float "${HOOKE_STATIC_ZLIB}")
if(APPLE)
  # Every Mac has those two libraries.
  target_link_options(hooke_fmu PRIVATE LINKER:-dead_strip "LINKER:-exported_symbol,_fmi2*")
else()
  set_target_properties(hooke_fmu PROPERTIES LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  target_link_options(hooke_fmu PRIVATE LINKER:--as-needed
    -static-libstdc++ -static-libgcc LINKER:--gc-sections $<$<CONFIG:Release>:-s>
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
add_dependencies(hooke_cli hooke_fmu)
# A unit carries these too, and finds them beside the engine.
foreach(notice LICENSE NOTICES.txt)
  configure_file("${PROJECT_SOURCE_DIR}/${notice}" "${PROJECT_BINARY_DIR}/${notice}" COPYONLY)
endforeach()
if(HOOKE_INSTALL)
  install(TARGETS hooke_fmu LIBRARY DESTINATION share/hooke COMPONENT runtime)
  install(FILES ${HOOKE_OTHER_RUNTIMES} DESTINATION share/hooke COMPONENT runtime)
endif()
