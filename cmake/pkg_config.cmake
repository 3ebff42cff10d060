# orime.pc, with the flags that orime::orime passes on.
file(RELATIVE_PATH orime_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

set(orime_pc_cflags ${orime_kernel_flags} ${orime_fusion_flag})
get_target_property(orime_boost_folders Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
list(REMOVE_ITEM orime_boost_folders ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(TRANSFORM orime_boost_folders PREPEND -I)
list(APPEND orime_pc_cflags ${orime_boost_folders})

# With only a static library installed, a plain --libs must name all that it needs.
set(orime_pc_requires "")
set(orime_pc_libs -Wl,-z,nodelete)
if(orime_library_type STREQUAL "STATIC_LIBRARY")
  set(orime_pc_requires "fmt zlib")
  list(APPEND orime_pc_libs -pthread -ldl)
  if("openmp" IN_LIST orime_built_backends)
    foreach(name IN LISTS OpenMP_CXX_LIB_NAMES)
      cmake_path(GET OpenMP_${name}_LIBRARY PARENT_PATH folder)
      list(APPEND orime_pc_libs "-L${folder}" -l${name})
    endforeach()
  endif()
endif()

list(JOIN orime_pc_cflags " " orime_pc_cflags)
list(JOIN orime_pc_libs " " orime_pc_libs)
configure_file(cmake/orime.pc.in orime.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/orime.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
