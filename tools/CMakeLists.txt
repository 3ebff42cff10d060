# The orime command, which uses the public API, core/support/, and the large vectors of solvers/io/.
find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/mpi_ranks.cpp$")
add_executable(orime_command ${sources})
set_target_properties(orime_command PROPERTIES
  OUTPUT_NAME orime
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(orime_command PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(orime_command PRIVATE orime::orime fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
if(TARGET orime_mpi)
  target_sources(orime_command PRIVATE mpi_ranks.cpp)
  target_link_libraries(orime_command PRIVATE orime::mpi)
  target_compile_definitions(orime_command PRIVATE ORIME_COMMAND_HAS_MPI)
endif()
orime_warnings(orime_command)
orime_unite_folders(orime_command)
