# Chooses the backends, adds them to the library, and generates the list through which the core finds them.
# The vendors' libraries are loaded at run time, and only OpenCL needs headers. check is always built.

set(orime_all_backends cuda hip opencl openmp check) # In order of preference.

set(orime_cuda_found TRUE)
set(orime_hip_found TRUE)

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
    if(name STREQUAL "openmp")
      orime_unite_apart(${name} sources)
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
if(NOT orime_openmp_found AND NOT ORIME_BACKENDS)
  message(WARNING "OpenMP was not found, so Orime cannot use the CPU's threads. Install ${orime_openmp_remedy}.")
endif()
message(STATUS "Orime's backends: ${orime_built_backends}")

configure_file(cmake/backend_list.cpp.in backend_list.cpp @ONLY)
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/backends/common/*.cpp")
target_sources(orime PRIVATE ${sources} "${PROJECT_BINARY_DIR}/backend_list.cpp")
if(orime_built_backends MATCHES "cuda|hip")
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/backends/cuda_hip/*.cpp")
  target_sources(orime PRIVATE ${sources})
endif()

function(orime_use_headers folder)
  if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-isystem${folder}")
  endif()
endfunction()

# A backend's flags are for its own files, so that choosing other backends compiles nothing else again.
if("cuda" IN_LIST orime_built_backends)
  # Where a toolkit is installed, its NVRTC is one more place to look at run time.
  find_program(ORIME_NVCC nvcc)
  cmake_path(GET ORIME_NVCC PARENT_PATH orime_nvcc_folder)
  find_library(ORIME_NVRTC_LIBRARY nvrtc HINTS ${CUDAToolkit_ROOT} ENV CUDA_PATH ENV CUDA_HOME "${orime_nvcc_folder}/.."
               PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES lib64 lib)
  set(orime_nvrtc_folder /usr/local/cuda/lib64)
  if(ORIME_NVRTC_LIBRARY)
    cmake_path(GET ORIME_NVRTC_LIBRARY PARENT_PATH orime_nvrtc_folder)
  endif()
  set_source_files_properties(backends/cuda/compiler.cpp PROPERTIES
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
