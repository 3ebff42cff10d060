# orime::mpi, a library of its own, so that a program without ranks does not link MPI.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(orime_mpi ${sources})
add_library(orime::mpi ALIAS orime_mpi)
target_include_directories(orime_mpi PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                     PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(orime_mpi PUBLIC orime MPI::MPI_CXX PRIVATE fmt::fmt)
target_compile_definitions(orime_mpi PRIVATE ORIME_CPU_DISPATCH)
set_target_properties(orime_mpi PROPERTIES EXPORT_NAME mpi POSITION_INDEPENDENT_CODE ON
                                           VERSION ${PROJECT_VERSION} SOVERSION 0.1)
orime_warnings(orime_mpi)
orime_unite_folders(orime_mpi)

install(TARGETS orime_mpi EXPORT orime-mpi-targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT orime-mpi-targets NAMESPACE orime:: DESTINATION "${orime_package_folder}")
