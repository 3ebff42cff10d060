# The library, its headers, and the package for find_package(orime).
include(CMakePackageConfigHelpers)

set(orime_package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/orime")
install(TARGETS orime EXPORT orime-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
foreach(folder IN LISTS orime_header_folders)
  install(DIRECTORY "${folder}/" TYPE INCLUDE)
endforeach()
install(EXPORT orime-targets NAMESPACE orime:: DESTINATION "${orime_package_folder}")

get_target_property(orime_library_type orime TYPE)
configure_file(cmake/orime-config.cmake.in orime-config.cmake @ONLY)
write_basic_package_version_file(orime-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/orime-config.cmake" "${PROJECT_BINARY_DIR}/orime-config-version.cmake"
        DESTINATION "${orime_package_folder}")
