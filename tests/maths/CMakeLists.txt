# The elementary functions: their kernels are compiled once, for the suite and for the comparison with MPFR.
add_library(orime_maths_kernels OBJECT evaluate.cpp samples.cpp)
target_link_libraries(orime_maths_kernels PUBLIC orime::orime)
orime_warnings(orime_maths_kernels)

target_sources(orime_tests PRIVATE elementary_test.cpp)
target_link_libraries(orime_tests PRIVATE orime_maths_kernels)

find_path(ORIME_MPFR_INCLUDE_DIR mpfr.h)
find_library(ORIME_MPFR_LIBRARY mpfr)
if(ORIME_MPFR_INCLUDE_DIR AND ORIME_MPFR_LIBRARY AND fast_devices)
  add_executable(orime_accuracy accuracy.cpp)
  set_target_properties(orime_accuracy PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_include_directories(orime_accuracy SYSTEM PRIVATE "${ORIME_MPFR_INCLUDE_DIR}")
  target_link_libraries(orime_accuracy PRIVATE orime_maths_kernels fmt::fmt "${ORIME_MPFR_LIBRARY}")
  orime_warnings(orime_accuracy)
  add_test(NAME accuracy COMMAND orime_accuracy)
  list(GET fast_devices -1 device) # The suite shows that all have the same bits.
  set_property(TEST accuracy PROPERTY ENVIRONMENT ORIME_DEVICE=${device} ${private_caches})
else()
  add_skipped(accuracy "it needs MPFR, and a test device")
endif()
