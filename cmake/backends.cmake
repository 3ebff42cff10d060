# Chooses the backends, adds them to the library, and generates the list through which the core finds them.
# Only headers are needed to build CUDA and OpenCL: their libraries are loaded at run time. check is always built.

set(orime_all_backends cuda opencl openmp check) # In order of preference.

find_program(ORIME_NVCC nvcc)
cmake_path(GET ORIME_NVCC PARENT_PATH orime_nvcc_folder)
find_path(ORIME_CUDA_INCLUDE_DIR nvrtc.h
          HINTS ${CUDAToolkit_ROOT} ENV CUDA_PATH ENV CUDA_HOME "${orime_nvcc_folder}/.."
          PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES include)
if(EXISTS "${ORIME_CUDA_INCLUDE_DIR}/cuda.h")
  set(orime_cuda_found TRUE)
endif()
set(orime_cuda_remedy "the CUDA toolkit 12 or later (the package nvidia-cuda-dev, or NVIDIA's cuda-toolkit), or set CUDAToolkit_ROOT")

find_path(ORIME_OPENCL_INCLUDE_DIR CL/cl.h)
set(orime_opencl_found ${ORIME_OPENCL_INCLUDE_DIR})
set(orime_opencl_remedy "the package opencl-c-headers")

find_package(OpenMP QUIET COMPONENTS CXX)
set(orime_openmp_found ${OpenMP_CXX_FOUND})
set(orime_openmp_remedy "the package libomp-dev for clang, or use g++")

set(orime_check_found TRUE)

foreach(name IN LISTS ORIME_BACKENDS)
  if(NOT name IN_LIST orime_all_backends)
    message(FATAL_ERROR "ORIME_BACKENDS names \"${name}\". It takes any of ${orime_all_backends}, with semicolons between.")
  elseif(NOT orime_${name}_found)
    message(FATAL_ERROR "ORIME_BACKENDS names ${name}, which was not found. Install ${orime_${name}_remedy}.")
  endif()
endforeach()

set(orime_built_backends "")
set(orime_backend_declarations "")
set(orime_backend_entries "")
foreach(name IN LISTS orime_all_backends)
  if(name STREQUAL "check" OR name IN_LIST ORIME_BACKENDS OR (NOT ORIME_BACKENDS AND orime_${name}_found))
    list(APPEND orime_built_backends ${name})
    file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/backends/${name}/*.cpp")
    # These have flags of their own, for which CMake would leave each file out of a unity build.
    if(CMAKE_UNITY_BUILD AND name MATCHES "cuda|openmp")
      list(JOIN sources "\"\n#include \"" includes)
      set(sources "${PROJECT_BINARY_DIR}/unity_${name}.cpp")
      file(CONFIGURE OUTPUT "${sources}" CONTENT "#include \"@includes@\"\n" @ONLY)
    endif()
    target_sources(orime PRIVATE ${sources})
    set(orime_${name}_sources ${sources})
    string(APPEND orime_backend_declarations
           "namespace ${name} {\nstd::vector<std::unique_ptr<backend>> discover();\n}\n")
    string(APPEND orime_backend_entries "backend_entry{\"${name}\", ${name}::discover}, ")
  else()
    string(APPEND orime_backend_entries "backend_entry{\"${name}\", nullptr}, ")
  endif()
endforeach()
if(orime_built_backends STREQUAL "check" AND NOT ORIME_BACKENDS)
  message(FATAL_ERROR "No backend was found. For OpenMP, install ${orime_openmp_remedy}.")
endif()
message(STATUS "Orime's backends: ${orime_built_backends}")

configure_file(cmake/backend_list.cpp.in backend_list.cpp @ONLY)
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/backends/common/*.cpp")
target_sources(orime PRIVATE ${sources} "${PROJECT_BINARY_DIR}/backend_list.cpp")

function(orime_use_headers folder)
  if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-isystem${folder}")
  endif()
endfunction()

# A backend's flags are for its own files, so that choosing other backends compiles nothing else again.
if("cuda" IN_LIST orime_built_backends)
  find_library(ORIME_NVRTC_LIBRARY nvrtc HINTS "${ORIME_CUDA_INCLUDE_DIR}/.." PATH_SUFFIXES lib64 lib)
  cmake_path(GET ORIME_NVRTC_LIBRARY PARENT_PATH orime_nvrtc_folder)
  orime_use_headers("${ORIME_CUDA_INCLUDE_DIR}" ${orime_cuda_sources})
  set_source_files_properties(${orime_cuda_sources} PROPERTIES
                              COMPILE_DEFINITIONS "ORIME_NVRTC_FOLDER=\"${orime_nvrtc_folder}\"")
endif()
if("opencl" IN_LIST orime_built_backends)
  orime_use_headers("${ORIME_OPENCL_INCLUDE_DIR}" ${orime_opencl_sources})
endif()
if("openmp" IN_LIST orime_built_backends)
  separate_arguments(orime_openmp_flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
  set_source_files_properties(${orime_openmp_sources} PROPERTIES COMPILE_OPTIONS "${orime_openmp_flags}"
                                                                 INCLUDE_DIRECTORIES "${OpenMP_CXX_INCLUDE_DIRS}")
  target_link_libraries(orime PRIVATE $<LINK_ONLY:OpenMP::OpenMP_CXX>)
endif()
