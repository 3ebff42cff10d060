# Compiles for AMD's GPUs the OpenCL C that the tests and examples build. Include it after those tests are added.
find_program(ORIME_AMD_CLANG clang-15)
find_program(ORIME_AMD_LINKER ld.lld-15)
find_path(ORIME_AMD_LIBRARIES ocml.bc PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib PATH_SUFFIXES amdgcn/bitcode)
set(opencl_devices ${devices})
list(FILTER opencl_devices INCLUDE REGEX "^opencl")

if(NOT (ORIME_AMD_CLANG AND ORIME_AMD_LINKER AND ORIME_AMD_LIBRARIES AND opencl_devices))
  add_skipped(amd_compiles "it needs clang-15, lld-15, rocm-device-libs and an OpenCL test device")
  return()
endif()

set(amd_sources "${CMAKE_CURRENT_BINARY_DIR}/amd_sources")
add_test(NAME amd_clear COMMAND "${CMAKE_COMMAND}" -E rm -rf "${amd_sources}")
set_tests_properties(amd_clear PROPERTIES FIXTURES_SETUP amd_folder COST 200)

list(GET opencl_devices 0 device)
get_directory_property(writers TESTS)
list(REMOVE_ITEM writers oclgrind) # It repeats a part of the suite.
foreach(writer IN LISTS writers)
  get_test_property(${writer} ENVIRONMENT settings)
  if("ORIME_DEVICE=${device}" IN_LIST settings OR writer MATCHES "^(command|collection|watch|compilers)$")
    set_property(TEST ${writer} APPEND PROPERTY ENVIRONMENT "ORIME_DUMP=${amd_sources}")
    set_property(TEST ${writer} APPEND PROPERTY FIXTURES_REQUIRED amd_folder)
    set_property(TEST ${writer} APPEND PROPERTY FIXTURES_SETUP amd_sources)
  endif()
endforeach()

add_test(NAME amd_compiles COMMAND Python3::Interpreter "${CMAKE_CURRENT_LIST_DIR}/compile_kernels.py" "${ORIME_AMD_CLANG}"
                                   "${ORIME_AMD_LIBRARIES}" "${amd_sources}")
set_tests_properties(amd_compiles PROPERTIES FIXTURES_REQUIRED amd_sources PROCESSORS 2)
