# One doctest program, run on each device, and the tests that need a compiler or another program.
#
# Its test suites: "files" needs no device, "huge" is too much for compute-sanitizer, and "fork" starts processes.
find_package(doctest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(default_devices ${orime_built_backends})
list(REMOVE_ITEM default_devices cuda hip) # Building them does not mean that there is a GPU.
set(ORIME_TEST_DEVICES "" CACHE STRING "The devices on which the tests run. Empty means opencl;openmp;check, where built")
set(ORIME_TEST_ROCM "" CACHE PATH "A ROCm whose hiprtc compiles the tests' kernels")
set(ORIME_TEST_OTHER_OPENCL "" CACHE FILEPATH "The library of a second vendor's OpenCL, which runs the self-test")
set(devices ${ORIME_TEST_DEVICES})
if(NOT devices)
  set(devices ${default_devices})
endif()
set(fast_devices ${devices}) # For the tests that are too large to interpret.
list(FILTER fast_devices EXCLUDE REGEX "^check")

set(cache_folder "${CMAKE_CURRENT_BINARY_DIR}/cache")
set(private_caches "ORIME_CACHE_DIR=${cache_folder}/orime" "POCL_CACHE_DIR=${cache_folder}/pocl"
                   "CUDA_CACHE_PATH=${cache_folder}/nvidia")
# PoCL compiles a kernel for the cache, and again for its launch's shape. Only the examples pay for both.
set(test_settings ${private_caches} POCL_WORK_GROUP_SPECIALIZATION=0)

function(add_skipped name reason)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped: ")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS algorithms/*.cpp check/*.cpp core/*.cpp gangs/*.cpp layouts/*.cpp solvers/*.cpp)
add_executable(orime_tests main.cpp ${sources})
set_target_properties(orime_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_include_directories(orime_tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(orime_tests PRIVATE orime::orime doctest::doctest fmt::fmt Threads::Threads ZLIB::ZLIB)
# Each assertion is then one call, which compiles much faster.
target_compile_definitions(orime_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS "ORIME_TEST_CACHE=\"${cache_folder}\""
                                                COMPILE_OPTIONS -O0)
orime_warnings(orime_tests)
add_subdirectory(maths)

# For scripts/test-threads, which need not compile the rest of the suite.
add_executable(orime_thread_tests EXCLUDE_FROM_ALL main.cpp core/concurrency_test.cpp core/independent_threads_test.cpp)
set_target_properties(orime_thread_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" UNITY_BUILD OFF
                                                    EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(orime_thread_tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(orime_thread_tests PRIVATE orime::orime doctest::doctest fmt::fmt Threads::Threads)

# conda-forge's libraries need its own libstdc++, which is newer than the system's.
function(preload_libstdcxx name folder)
  if(EXISTS "${folder}/libstdc++.so.6")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT "LD_PRELOAD=${folder}/libstdc++.so.6")
  endif()
endfunction()

# The arguments after `excluded` are settings for the environment.
function(add_suite name device excluded)
  add_test(NAME ${name} COMMAND orime_tests --test-suite-exclude=${excluded})
  set_property(TEST ${name} PROPERTY ENVIRONMENT ORIME_DEVICE=${device} ${test_settings} ${ARGN})
endfunction()

add_test(NAME files COMMAND orime_tests --test-suite=files)

set(gpu_sources "${CMAKE_CURRENT_BINARY_DIR}/gpu_sources")
set(source_writer "")
foreach(device IN LISTS devices)
  string(REPLACE ":" "_" name "suite_${device}")
  if(device MATCHES "^openmp")
    add_suite(${name} ${device} files)
    add_suite(${name}_baseline ${device} files,huge ORIME_CPU_ISA=baseline OMP_NUM_THREADS=1)
    add_suite(${name}_avx2 ${device} files,huge ORIME_CPU_ISA=avx2 OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive)
  elseif(device MATCHES "^check")
    add_suite(${name} ${device} files,huge)
  elseif(source_writer)
    add_suite(${name} ${device} files)
  else()
    add_suite(${name} ${device} files "ORIME_TEST_GPU_SOURCES=${gpu_sources}")
    set_tests_properties(${name} PROPERTIES FIXTURES_SETUP gpu_sources COST 100)
    set(source_writer ${name})
  endif()
endforeach()

include(cuda_hip/cuda_hip.cmake)
orime_unite_folders(orime_tests)

# These test the runtime's bookkeeping with trivial kernels, so optimising them would only lengthen the build.
# A file of orime_thread_tests must not be among them, or a unity build would leave it out of that program.
set(bookkeeping blank_output coherence data_region device device_memory fault group_order host_memory interop
                kernel_cache launch_proof moved_memory queue refusal unstructured_data)
list(TRANSFORM bookkeeping REPLACE ".+" "core/\\0_test.cpp")
orime_unite_apart(bookkeeping bookkeeping)
target_sources(orime_tests PRIVATE ${bookkeeping})
set_source_files_properties(${bookkeeping} PROPERTIES COMPILE_OPTIONS -O0)

# Oclgrind interprets kernels, so it gets the files whose loops are small.
find_library(ORIME_OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(ORIME_OCLGRIND_DRIVER AND "opencl" IN_LIST orime_built_backends)
  set(files "*/gangs/*" aliasing atomic control data_region device_memory interop queue random record scalar scan schedule
            small_array unstructured_data)
  list(TRANSFORM files REPLACE "^[a-z_]+$" "*/\\0_test.cpp")
  list(JOIN files "," files)
  add_test(NAME oclgrind COMMAND orime_tests --test-suite-exclude=files,huge,fork "--source-file=${files}")
  # It cannot run all that its own optimiser makes. What it finds goes to standard error, and not into the status.
  set(checks OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_CHECK_API=1 OCLGRIND_BUILD_OPTIONS=-cl-opt-disable)
  set_property(TEST oclgrind PROPERTY ENVIRONMENT "OCL_ICD_VENDORS=${ORIME_OCLGRIND_DRIVER}" ${checks} ORIME_DEVICE=opencl
                                                  "ORIME_CACHE_DIR=${cache_folder}/oclgrind")
  set_tests_properties(oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "Oclgrind|OCLGRIND|Kernel: ")
else()
  add_skipped(oclgrind "it needs the OpenCL backend, and Oclgrind")
endif()

# Smaller problems for the device that interprets every iteration.
set(interpreted_example_particles 5000)
set(interpreted_example_himeno XS 5)
set(interpreted_example_flow 56)
set(interpreted_example_heat 19)
set(interpreted_example_molecules 1)

get_property(cuda_examples GLOBAL PROPERTY orime_cuda_examples)
get_property(examples GLOBAL PROPERTY orime_examples)
foreach(example IN LISTS examples cuda_examples)
  foreach(device IN LISTS devices)
    if(example IN_LIST cuda_examples AND NOT device MATCHES "^cuda")
      continue()
    endif()
    string(REPLACE ":" "_" name "${example}_${device}")
    set(size "")
    if(device MATCHES "^check")
      set(size ${interpreted_${example}})
    endif()
    add_test(NAME ${name} COMMAND ${example} ${size})
    set_property(TEST ${name} PROPERTY ENVIRONMENT ORIME_DEVICE=${device} ${private_caches})
    if(example MATCHES "eigen|heat|tutorial") # The suite has the solver's kernels too.
      set_property(TEST ${name} PROPERTY ENVIRONMENT ORIME_DEVICE=${device} ${test_settings})
    endif()
  endforeach()
endforeach()

# Runs the unittest files of one folder. The other arguments are settings for the environment.
function(add_python_tests folder)
  add_test(NAME ${folder} COMMAND Python3::Interpreter -B -m unittest discover -s "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set_property(TEST ${folder} PROPERTY ENVIRONMENT ${test_settings} ${ARGN})
endfunction()

list(JOIN fast_devices " " device_words)
if(TARGET orime_command AND fast_devices)
  set(command_settings "ORIME_COMMAND=$<TARGET_FILE:orime_command>" "ORIME_TEST_DEVICES=${device_words}")
  add_python_tests(command OMP_WAIT_POLICY=passive ${command_settings})
  # Its threads meet in each of thousands of iterations, which is very slow on cores that other tests are using.
  add_python_tests(collection "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/command" ${command_settings})
  set_tests_properties(collection PROPERTIES PROCESSORS 2)
endif()
if(TARGET orime_command AND ORIME_TEST_OTHER_OPENCL)
  add_test(NAME other_opencl COMMAND orime_command selftest --device opencl)
  set_property(TEST other_opencl PROPERTY ENVIRONMENT "OCL_ICD_VENDORS=${ORIME_TEST_OTHER_OPENCL}" ${private_caches})
  cmake_path(GET ORIME_TEST_OTHER_OPENCL PARENT_PATH folder)
  preload_libstdcxx(other_opencl "${folder}/..")
else()
  add_skipped(other_opencl "it needs the command, and ORIME_TEST_OTHER_OPENCL")
endif()
if(fast_devices)
  add_executable(orime_watched watch/program.cpp)
  set_target_properties(orime_watched PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_link_libraries(orime_watched PRIVATE orime::orime)
  orime_warnings(orime_watched)
  add_python_tests(watch "ORIME_WATCHED=$<TARGET_FILE:orime_watched>" "ORIME_TEST_DEVICES=${device_words}")
endif()
if(TARGET orime_mpi)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND " -I" OUTPUT_VARIABLE mpi_flags)
  string(CONCAT mpi_flags -DHAS_MPI ${mpi_flags})
endif()
if("openmp" IN_LIST devices)
  add_python_tests(alone ORIME_DEVICE=openmp OMP_WAIT_POLICY=passive "ORIME_TESTS=$<TARGET_FILE:orime_tests>")
endif()
add_python_tests(structure)
foreach(folder manual misuse)
  add_python_tests(${folder} "CXX=${CMAKE_CXX_COMPILER}" "MPI_FLAGS=${mpi_flags}")
endforeach()
if(ORIME_INSTALL AND fast_devices)
  add_python_tests(package "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}" "CMAKE_COMMAND=${CMAKE_COMMAND}"
                   "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "ORIME_BUILD_DIR=${PROJECT_BINARY_DIR}"
                   "ORIME_CLANG=$<$<BOOL:${ORIME_CLANG}>:${ORIME_CLANG}>"
                   "ORIME_HAS_COMMAND=$<TARGET_EXISTS:orime_command>" "ORIME_TEST_DEVICES=${device_words}")
  set_tests_properties(package PROPERTIES COST 50) # It is long, and started last it would leave a core idle.
endif()

# Makes programs of `total` random kernels, in batches that compile side by side, and lists their names in `result`.
# The arguments after that are the generator and the files that it imports.
function(add_random_batches prefix total result generator)
  set(batch_size 50)
  set(names "")
  math(EXPR last_seed "${total} - 1")
  foreach(first RANGE 0 ${last_seed} ${batch_size})
    math(EXPR count "${total} - ${first}")
    if(count GREATER batch_size)
      set(count ${batch_size})
    endif()
    set(name ${prefix}_${first})
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}_${count}.cc") # The linters leave this ending alone.
    add_custom_command(OUTPUT "${source}" DEPENDS ${generator} ${ARGN} VERBATIM
                       COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${generator}" ${first} ${count} "${source}")
    add_executable(${name} "${source}")
    target_compile_options(${name} PRIVATE -w)
    list(APPEND names ${name})
  endforeach()
  set(${result} ${names} PARENT_SCOPE)
endfunction()

include(process/process.cmake)
include(compilers/compilers.cmake)
include(amd/amd.cmake)
if(ORIME_CLANG)
  include(ordinary/ordinary.cmake)
endif()
add_subdirectory(plug_in)
add_subdirectory(random)
if(TARGET orime_mpi)
  add_subdirectory(mpi)
endif()
