# Random traced kernels.
set(ORIME_TEST_RANDOM_KERNELS 20 CACHE STRING "How many random kernels the tests compare between devices")

add_library(orime_random_main OBJECT main.cpp)
target_include_directories(orime_random_main PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(orime_random_main PUBLIC orime::orime fmt::fmt)
orime_warnings(orime_random_main)

add_random_batches(random_kernels ${ORIME_TEST_RANDOM_KERNELS} batches generate.py expressions.py)
foreach(name IN LISTS batches)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_compile_options(${name} PRIVATE -march=native)
  target_link_libraries(${name} PRIVATE orime_random_main)
  add_test(NAME ${name} COMMAND ${name} ${fast_devices})
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${test_settings} "ORIME_DUMP=${amd_sources}")
  if(amd_sources)
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED amd_folder FIXTURES_SETUP amd_sources)
  endif()
endforeach()
