# orime::mpi, a library of its own, so that a program without ranks does not link MPI.
find_path(ORIME_METIS_INCLUDE_DIR metis.h)
find_library(ORIME_METIS_LIBRARY metis)
if(NOT ORIME_METIS_INCLUDE_DIR OR NOT ORIME_METIS_LIBRARY)
  message(STATUS "Orime: without METIS (libmetis-dev), orime::mpi cannot partition a matrix's graph")
endif()

# The tests also build it for a second MPI.
function(orime_add_mpi_library name mpi)
  file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/*.cpp")
  add_library(${name} ${sources})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include>"
                                     PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PUBLIC orime ${mpi} PRIVATE fmt::fmt)
  if(ORIME_METIS_INCLUDE_DIR AND ORIME_METIS_LIBRARY)
    target_compile_definitions(${name} PRIVATE ORIME_HAS_METIS)
    target_include_directories(${name} SYSTEM PRIVATE "${ORIME_METIS_INCLUDE_DIR}")
    target_link_libraries(${name} PRIVATE "${ORIME_METIS_LIBRARY}")
  endif()
  orime_library_settings(${name})
  orime_unite_folders(${name})
  # A program that partitions no graph then links without METIS.
  set_source_files_properties("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/graph_order.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

orime_add_mpi_library(orime_mpi MPI::MPI_CXX)
add_library(orime::mpi ALIAS orime_mpi)
set_target_properties(orime_mpi PROPERTIES EXPORT_NAME mpi)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT ORIME_INSTALL)
  set_target_properties(orime_mpi PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
