# Each folder is one program, example_<folder>. They fail if their answer is wrong, so they serve as tests too.

# The global property lists the program for the tests. The other arguments are libraries.
function(orime_add_example name property)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_executable(example_${name} ${sources})
  set_target_properties(example_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_link_libraries(example_${name} PRIVATE orime::orime ${ARGN})
  orime_warnings(example_${name})
  set_property(GLOBAL APPEND PROPERTY ${property} example_${name})
endfunction()

foreach(name cg himeno histogram matrix_product nbody particles pipeline scale tutorial)
  orime_add_example(${name} orime_examples)
endforeach()

orime_add_example(black_scholes orime_examples)
target_compile_definitions(example_black_scholes PRIVATE ORIME_CPU_DISPATCH) # The elementary functions want FMA.

if(TARGET orime_mpi)
  orime_add_example(himeno_mpi orime_mpi_examples orime::mpi)
endif()

find_package(Eigen3 3.3 QUIET NO_MODULE)
if(TARGET Eigen3::Eigen)
  orime_add_example(eigen orime_examples Eigen3::Eigen)
else()
  message(STATUS "No eigen example: it needs Eigen (libeigen3-dev)")
endif()

# The static library is preferred, so that the program also runs on a machine without stb.
find_path(ORIME_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
find_library(ORIME_STB_LIBRARY NAMES libstb.a stb)
if(ORIME_STB_INCLUDE_DIR AND ORIME_STB_LIBRARY)
  orime_add_example(image_filter orime_examples "${ORIME_STB_LIBRARY}")
  target_include_directories(example_image_filter SYSTEM PRIVATE "${ORIME_STB_INCLUDE_DIR}")
else()
  message(STATUS "No image_filter example: it needs stb (libstb-dev)")
endif()

if("cuda" IN_LIST orime_built_backends)
  find_package(CUDAToolkit QUIET)
endif()
if("cuda" IN_LIST orime_built_backends AND TARGET CUDA::cublas)
  orime_add_example(cublas orime_cuda_examples CUDA::cublas)
else()
  message(STATUS "No cublas example: it needs the CUDA backend and cuBLAS (the CUDA toolkit)")
endif()
