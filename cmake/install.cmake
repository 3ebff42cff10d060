# The libraries, headers and command, with files for find_package and pkg-config. The installed tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(orime_package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/orime")
get_target_property(orime_library_type orime TYPE)

function(orime_install_library target export)
  install(TARGETS ${target} EXPORT ${export} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT ${export} NAMESPACE orime:: DESTINATION "${orime_package_folder}")
  foreach(folder IN LISTS ARGN)
    install(DIRECTORY "${folder}/" TYPE INCLUDE)
  endforeach()
endfunction()

orime_install_library(orime orime-targets ${orime_header_folders})
if(TARGET orime_mpi)
  orime_install_library(orime_mpi orime-mpi-targets distributed/include)
  set_property(TARGET orime_mpi APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
endif()
if(TARGET orime_command)
  install(TARGETS orime_command)
  if(orime_library_type STREQUAL "SHARED_LIBRARY")
    file(RELATIVE_PATH orime_to_libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_property(TARGET orime_command APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${orime_to_libraries}")
  endif()
endif()
install(FILES LICENSE README.md CHANGELOG.md CONTRIBUTING.md DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/orime")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/orime" PATTERN site EXCLUDE)

configure_file(cmake/orime-config.cmake.in orime-config.cmake @ONLY)
write_basic_package_version_file(orime-config-version.cmake VERSION ${orime_version} COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/orime-config.cmake" "${PROJECT_BINARY_DIR}/orime-config-version.cmake"
        DESTINATION "${orime_package_folder}")

include(cmake/pkg_config.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
endif()
