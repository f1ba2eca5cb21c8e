# The components are `runtime`, `development` and `documentation`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(HOOKE_PROGRAM)
  # The program looks for its pages in ../share/hooke, so these two folders are not the installer's to choose.
  install(TARGETS hooke_cli RUNTIME DESTINATION bin COMPONENT runtime)
  install(CODE "set(pages_folder [[${pages_folder}]])" COMPONENT runtime)
  install(CODE [[
    if(NOT EXISTS "${pages_folder}/report.html")
      message(NOTICE "Installing no page for --report: building it takes npm and Node 20.19 or later.")
    endif()
    if(NOT EXISTS "${pages_folder}/editor.html")
      message(NOTICE "Installing no editor: building it takes Emscripten, npm and Node 20.19 or later.")
    endif()
  ]] COMPONENT runtime)
  install(FILES "${pages_folder}/editor.html" "${pages_folder}/report.html"
    DESTINATION share/hooke COMPONENT runtime OPTIONAL)
endif()
install(FILES LICENSE NOTICES.txt DESTINATION share/hooke COMPONENT runtime)

set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/hooke")
install(TARGETS hooke EXPORT hooke ARCHIVE COMPONENT development INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/hooke TYPE INCLUDE COMPONENT development)
install(EXPORT hooke NAMESPACE hooke:: FILE hooke-targets.cmake DESTINATION "${config_folder}" COMPONENT development)
write_basic_package_version_file(hooke-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/hooke-config.cmake.in hooke-config.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/hooke-config.cmake" "${PROJECT_BINARY_DIR}/hooke-config-version.cmake"
  DESTINATION "${config_folder}" COMPONENT development)

set(documents "${CMAKE_INSTALL_DATAROOTDIR}/doc/hooke")
install(FILES README.md CHANGELOG.md DESTINATION "${documents}" COMPONENT documentation)
install(DIRECTORY docs examples DESTINATION "${documents}" COMPONENT documentation)
file(READ LICENSE licence)
file(READ NOTICES.txt notices)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS LICENSE NOTICES.txt)
file(CONFIGURE OUTPUT copyright CONTENT "@licence@\n\n@notices@" @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/copyright" DESTINATION "${documents}" COMPONENT documentation)

if(PROJECT_IS_TOP_LEVEL)
  string(TOLOWER "hooke-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
  set(CPACK_GENERATOR TGZ)
  find_program(HOOKE_SHLIBDEPS dpkg-shlibdeps)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
    # Only the same compiler could link the library.
    set(CPACK_INSTALL_CMAKE_PROJECTS
      "${PROJECT_BINARY_DIR};hooke;runtime;/;${PROJECT_BINARY_DIR};hooke;documentation;/")
  elseif(HOOKE_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The Hooke authors" CACHE STRING "Who maintains the packages")
  set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulator of masses, springs and mechanisms")
  set(CPACK_PACKAGE_DESCRIPTION "Hooke simulates masses, springs and dampers, with joints, contact, friction,
wheels and rockets. This package has the command, its editor for the browser,
and the C++ library with its headers.")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "xdg-utils, zlib1g-dev")
  include(CPack)
endif()
