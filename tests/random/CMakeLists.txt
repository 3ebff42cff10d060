# Random kernels, in batches that compile side by side. Their sources end in .cc, so that the linters leave them alone.
set(ORIME_TEST_RANDOM_KERNELS 20 CACHE STRING "How many random kernels the tests compare between devices")
set(batch_size 50)

add_library(orime_random_main OBJECT main.cpp)
target_include_directories(orime_random_main PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(orime_random_main PUBLIC orime::orime fmt::fmt)
orime_warnings(orime_random_main)

math(EXPR last_seed "${ORIME_TEST_RANDOM_KERNELS} - 1")
foreach(first RANGE 0 ${last_seed} ${batch_size})
  math(EXPR count "${ORIME_TEST_RANDOM_KERNELS} - ${first}")
  if(count GREATER batch_size)
    set(count ${batch_size})
  endif()
  set(name random_kernels_${first})
  add_custom_command(OUTPUT ${name}_${count}.cc DEPENDS generate.py expressions.py VERBATIM
                     COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" ${first} ${count} ${name}_${count}.cc)
  add_executable(${name} ${name}_${count}.cc)
  target_compile_options(${name} PRIVATE -march=native -w)
  target_link_libraries(${name} PRIVATE orime_random_main)
  add_test(NAME ${name} COMMAND ${name} ${fast_devices})
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${private_caches})
endforeach()
