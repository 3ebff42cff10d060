# A program with ordinary kernels, beside an OpenMP loop that has not been ported and a file that clang never sees.
find_package(OpenMP REQUIRED)
add_executable(simulation main.cpp step.cpp force.cpp)
target_include_directories(simulation PRIVATE include)
target_compile_definitions(simulation PRIVATE POINTS=1000)
target_compile_options(simulation PRIVATE -Wall -Werror "$<$<CXX_COMPILER_ID:GNU>:-Wlogical-op;-fipa-pta>")
set_source_files_properties(force.cpp PROPERTIES COMPILE_DEFINITIONS PRELOAD=1)
target_link_libraries(simulation PRIVATE orime::orime OpenMP::OpenMP_CXX)
orime_kernel_sources(simulation step.cpp force.cpp)
