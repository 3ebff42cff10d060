# Builds print_hashes.cpp with g++ and clang++ on the library that is already built, and compares what they print.
# Also tries the flags that must be refused.
find_program(ORIME_TEST_GCC NAMES g++-12 g++) # 12 first, because it has the most to get wrong.
find_program(ORIME_TEST_CLANG NAMES clang++ clang++-15 clang++-14)

if(NOT (ORIME_TEST_GCC AND ORIME_TEST_CLANG AND "openmp" IN_LIST orime_built_backends))
  add_skipped(compilers "it needs g++, clang++ and the OpenMP backend")
  return()
endif()

# Lists reach the test with one item to a line.
set(include_folders "$<TARGET_PROPERTY:orime,INTERFACE_INCLUDE_DIRECTORIES>")
separate_arguments(own_flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
string(JOIN "\n" compile_flags ${orime_kernel_flags} "-I$<JOIN:${include_folders},\n-I>")
string(JOIN "\n" link_flags ${own_flags} "$<TARGET_FILE:orime>" "-Wl,-rpath,$<TARGET_FILE_DIR:orime>"
       "$<TARGET_FILE:fmt::fmt>" ${ZLIB_LIBRARIES} ${OpenMP_CXX_LIBRARIES} -ldl -pthread)
add_python_tests(compilers "ORIME_COMPILERS=${ORIME_TEST_GCC}\n${ORIME_TEST_CLANG}" "ORIME_COMPILE_FLAGS=${compile_flags}"
                 "CXX=${CMAKE_CXX_COMPILER}" "ORIME_LINK_FLAGS=${link_flags}" "ORIME_HOST_PROGRAM=$<TARGET_FILE:orime_host_program>"
                 "ORIME_TEST_DEVICES=${device_words}")
