# orime::mpi, a library of its own, so that a program without ranks does not link MPI.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(orime_mpi ${sources})
add_library(orime::mpi ALIAS orime_mpi)
target_include_directories(orime_mpi PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                     PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(orime_mpi PUBLIC orime MPI::MPI_CXX PRIVATE fmt::fmt)
set_target_properties(orime_mpi PROPERTIES EXPORT_NAME mpi)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT ORIME_INSTALL)
  set_target_properties(orime_mpi PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
orime_library_settings(orime_mpi)
orime_unite_folders(orime_mpi)
