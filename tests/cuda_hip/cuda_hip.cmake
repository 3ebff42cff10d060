# What can be tested of CUDA and HIP without their GPUs. The suite leaves its kernels' sources in ${gpu_sources}.
find_path(ORIME_CUDA_INCLUDE_DIR nvrtc.h HINTS "${orime_nvrtc_folder}/../include")
find_path(ORIME_HIP_INCLUDE_DIR hip/hiprtc.h HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
foreach(vendor CUDA HIP)
  if(ORIME_${vendor}_INCLUDE_DIR)
    add_library(orime_${vendor}_headers OBJECT cuda_hip/headers.cpp)
    target_include_directories(orime_${vendor}_headers PRIVATE "${PROJECT_SOURCE_DIR}")
    target_include_directories(orime_${vendor}_headers SYSTEM PRIVATE "${ORIME_${vendor}_INCLUDE_DIR}")
    target_compile_definitions(orime_${vendor}_headers PRIVATE $<$<STREQUAL:${vendor},HIP>:__HIP_PLATFORM_AMD__>)
    target_link_libraries(orime_${vendor}_headers PRIVATE orime::orime)
  endif()
endforeach()

# With ROCM_PATH set to its folder, hip_double, an NVIDIA GPU appears as hip:0 too.
find_library(ORIME_CUDA_LIBRARY cuda HINTS "${orime_nvrtc_folder}/stubs")
if(ORIME_CUDA_INCLUDE_DIR AND ORIME_CUDA_LIBRARY AND ORIME_NVRTC_LIBRARY)
  add_library(orime_hip_double MODULE cuda_hip/hip_double.cpp)
  set_target_properties(orime_hip_double PROPERTIES OUTPUT_NAME amdhip64 SUFFIX .so.6
                                                    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/hip_double/lib")
  target_include_directories(orime_hip_double PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/core/include"
                                                      "${PROJECT_SOURCE_DIR}/layouts/include")
  target_include_directories(orime_hip_double SYSTEM PRIVATE "${ORIME_CUDA_INCLUDE_DIR}")
  orime_export_kernel_flags(orime_hip_double) # Orime's headers report the flags of each file to the program.
  target_link_libraries(orime_hip_double PRIVATE Boost::headers "${ORIME_CUDA_LIBRARY}" "${ORIME_NVRTC_LIBRARY}")
  # The stub of the driver is only for linking, so its folder must not be searched at run time.
  set_target_properties(orime_hip_double PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${orime_nvrtc_folder}")
  add_custom_command(TARGET orime_hip_double POST_BUILD COMMAND "${CMAKE_COMMAND}" -E create_symlink libamdhip64.so.6
                                                                "${PROJECT_BINARY_DIR}/hip_double/lib/libhiprtc.so.6")
  orime_warnings(orime_hip_double)
endif()

if(NOT ("cuda" IN_LIST orime_built_backends AND "hip" IN_LIST orime_built_backends AND source_writer))
  foreach(name cuda_compiles hip_compiles)
    add_skipped(${name} "it needs the CUDA and HIP backends, and a test device that compiles its kernels")
  endforeach()
  return()
endif()

target_sources(orime_tests PRIVATE cuda_hip/write_sources.cpp)
add_executable(orime_compile_sources cuda_hip/compile_sources.cpp)
target_include_directories(orime_compile_sources PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(orime_compile_sources PRIVATE orime::orime fmt::fmt)
target_compile_options(orime_compile_sources PRIVATE -O0)
orime_warnings(orime_compile_sources)
add_test(NAME cuda_compiles COMMAND orime_compile_sources "${gpu_sources}" sm_90)
set_tests_properties(cuda_compiles PROPERTIES FIXTURES_REQUIRED gpu_sources SKIP_REGULAR_EXPRESSION "^skipped: ")

find_program(ORIME_ROCM_OBJDUMP llvm-objdump HINTS ${ORIME_TEST_ROCM} PATH_SUFFIXES llvm/bin bin NO_DEFAULT_PATH)
if(ORIME_ROCM_OBJDUMP)
  cmake_path(GET ORIME_ROCM_OBJDUMP PARENT_PATH rocm_tools)
  add_test(NAME hip_compiles COMMAND Python3::Interpreter -B -m unittest discover -s "${CMAKE_CURRENT_LIST_DIR}")
  set_property(TEST hip_compiles PROPERTY ENVIRONMENT "ROCM_PATH=${ORIME_TEST_ROCM}" "ORIME_LLVM_TOOLS=${rocm_tools}"
               "ORIME_SOURCES=${gpu_sources}" "ORIME_COMPILE=$<TARGET_FILE:orime_compile_sources>")
  preload_libstdcxx(hip_compiles "${ORIME_TEST_ROCM}/lib")
  set_tests_properties(hip_compiles PROPERTIES FIXTURES_REQUIRED gpu_sources PROCESSORS 2)
else()
  add_skipped(hip_compiles "it needs ROCm, in the folder that ORIME_TEST_ROCM names")
endif()
