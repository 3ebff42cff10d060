# The tests that run under mpiexec. Ranks take the test devices in turn, so one launch mixes the backends.
if(ORIME_METIS_INCLUDE_DIR AND ORIME_METIS_LIBRARY)
  set(has_metis 1)
endif()

function(add_mpi_suite name library)
  add_executable(${name} main.cpp cg_test.cpp grid_test.cpp loop_test.cpp multigrid_test.cpp numbering_test.cpp
                         stencil_test.cpp)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${library} doctest::doctest)
  target_compile_definitions(${name} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS $<$<BOOL:${has_metis}>:HAS_METIS>)
  orime_warnings(${name})
  orime_unite_folders(${name})
endfunction()

add_mpi_suite(orime_mpi_tests orime::mpi)
if(ORIME_CLANG)
  target_sources(orime_mpi_tests PRIVATE ordinary_test.cpp)
  orime_kernel_sources(orime_mpi_tests ordinary_test.cpp)
endif()

# Open MPI 4 and 5 refuse root, and more ranks than cores, unless told.
set(mpi_settings ${test_settings} OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
                 OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
                 OMPI_MCA_pml=ob1 OMPI_MCA_odls_base_sigkill_timeout=0)

# The arguments after `ranks` are the devices.
function(add_mpi_test name program ranks)
  set(launch "")
  list(LENGTH ARGN count)
  foreach(rank RANGE 1 ${ranks})
    math(EXPR turn "(${rank} - 1) % ${count}")
    list(GET ARGN ${turn} device)
    list(APPEND launch : ${MPIEXEC_NUMPROC_FLAG} 1 env ORIME_DEVICE=${device} $<TARGET_FILE:${program}>)
  endforeach()
  list(POP_FRONT launch)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_PREFLAGS} ${launch})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${mpi_settings}" PROCESSORS 2 TIMEOUT 900)
endfunction()

if(fast_devices)
  add_mpi_test(mpi_suite orime_mpi_tests 5 ${fast_devices})
  if(TARGET example_himeno_mpi)
    add_mpi_test(example_himeno_mpi example_himeno_mpi 3 ${fast_devices})
  endif()
endif()

# The two MPIs differ in their headers, so the library and the suite are compiled again. That is quicker unoptimised.
find_package(PkgConfig QUIET)
find_program(ORIME_MPICH_LAUNCHER mpiexec.mpich)
if(PKG_CONFIG_FOUND AND ORIME_MPICH_LAUNCHER AND "openmp" IN_LIST devices)
  pkg_check_modules(MPICH QUIET IMPORTED_TARGET mpich)
endif()
if(TARGET PkgConfig::MPICH)
  orime_add_mpi_library(orime_mpich PkgConfig::MPICH)
  target_compile_definitions(orime_mpich PUBLIC MPICH_SKIP_MPICXX)
  target_compile_options(orime_mpich PUBLIC -O0)
  add_mpi_suite(orime_mpich_tests orime_mpich)
  set_target_properties(orime_mpich orime_mpich_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME mpich_suite COMMAND "${ORIME_MPICH_LAUNCHER}" -n 5 $<TARGET_FILE:orime_mpich_tests>)
  set_tests_properties(mpich_suite PROPERTIES ENVIRONMENT "${test_settings};ORIME_DEVICE=openmp" PROCESSORS 2 TIMEOUT 900)
endif()

if("check" IN_LIST devices)
  add_mpi_test(mpi_suite_check orime_mpi_tests 2 check)
endif()
if(TARGET orime_command AND fast_devices)
  add_python_tests(mpi_command ${mpi_settings} "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command" "MPIEXEC=${MPIEXEC_EXECUTABLE}"
                   "ORIME_COMMAND=$<TARGET_FILE:orime_command>" "ORIME_TEST_DEVICES=${device_words}"
                   "HAS_METIS=${has_metis}")
  set_tests_properties(mpi_command PROPERTIES PROCESSORS 2)
endif()
