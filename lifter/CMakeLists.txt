# orime-c++, the compiler driver that lifts ordinary kernels. It builds without clang, and loads LLVM only when it runs.
if(ORIME_LIFTER)
  add_executable(orime::lifter IMPORTED GLOBAL)
  set_target_properties(orime::lifter PROPERTIES IMPORTED_LOCATION "${ORIME_LIFTER}")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/kernel_library.cpp$")
file(READ prepare/kernel_library.cpp kernel_library)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prepare/kernel_library.cpp)
file(CONFIGURE OUTPUT kernel_library.inc CONTENT "R\"source(@kernel_library@)source\"\n" @ONLY)

add_executable(orime_lifter ${sources})
add_executable(orime::lifter ALIAS orime_lifter)
set_target_properties(orime_lifter PROPERTIES
  OUTPUT_NAME orime-c++
  EXPORT_NAME lifter
  # The expression keeps a generator of several configurations from adding a folder.
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>"
  ORIME_PATH "${PROJECT_BINARY_DIR}/bin/orime-c++")
if(ORIME_INSTALL)
  include(GNUInstallDirs)
  file(RELATIVE_PATH package "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig/orime.pc")
else()
  set(package orime.pc)
  set_target_properties(orime_lifter PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
file(CONFIGURE OUTPUT package_path.inc CONTENT "\"@package@\"\n" @ONLY)
target_include_directories(orime_lifter PRIVATE "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(orime_lifter PRIVATE orime::orime fmt::fmt ${CMAKE_DL_LIBS})
# Most of its time is spent in clang and LLVM, and more optimisation would only lengthen the first build.
if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O0")
  target_compile_options(orime_lifter PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
orime_warnings(orime_lifter)
orime_unite_folders(orime_lifter)
