# The package `hooke`. It can be imported from this folder of the build, or installed as a wheel.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG REQUIRED)

set(package "${CMAKE_CURRENT_BINARY_DIR}/hooke")
nanobind_add_module(hooke_python NOMINSIZE NB_SUPPRESS_WARNINGS binding/analyses.cpp binding/binding.cpp
  binding/exchange.cpp binding/module.cpp binding/simulation.cpp binding/sweep.cpp)
set_target_properties(hooke_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
target_link_libraries(hooke_python PRIVATE hooke::hooke)
# One unit reads nanobind's headers once.
set_target_properties(hooke_python PROPERTIES UNITY_BUILD ON)

if(HOOKE_BORROW_HEADERS)
  # Debian's Python keeps its pyconfig.h under this.
  target_compile_options(nanobind-static PUBLIC -idirafter/usr/include)
endif()

if(SKBUILD)
  install(TARGETS hooke_python LIBRARY DESTINATION . COMPONENT python)
  return()
endif()

file(MAKE_DIRECTORY "${package}/bin")
file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" hooke/*.py hooke/*.pyi hooke/py.typed)
foreach(module IN LISTS modules)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${module}" "${CMAKE_CURRENT_BINARY_DIR}/${module}" SYMBOLIC)
endforeach()
foreach(built hooke pages hooke-fmu${CMAKE_SHARED_LIBRARY_SUFFIX} LICENSE NOTICES.txt)
  file(CREATE_LINK "${PROJECT_BINARY_DIR}/${built}" "${package}/bin/${built}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/_hooke_command" "${CMAKE_CURRENT_BINARY_DIR}/_hooke_command" SYMBOLIC)
