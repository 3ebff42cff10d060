# What Orime and its drivers do to the process around them. Each case needs a process of its own.
add_executable(orime_host_program process/host_program.cpp)
set_target_properties(orime_host_program PROPERTIES ENABLE_EXPORTS ON) # For the files that it loads.
add_library(orime_exit_plugin MODULE process/exit_plugin.cpp)
set(process_targets orime_host_program orime_exit_plugin)
set(process_settings "ORIME_HOST_PROGRAM=$<TARGET_FILE:orime_host_program>"
                     "ORIME_EXIT_PLUGIN=$<TARGET_FILE:orime_exit_plugin>")

if("opencl" IN_LIST orime_built_backends)
  add_executable(orime_flawed_driver process/flawed_driver.cpp)
  orime_use_headers("${ORIME_OPENCL_INCLUDE_DIR}" process/flawed_driver.cpp)
  list(APPEND process_targets orime_flawed_driver)
  list(APPEND process_settings "ORIME_FLAWED_DRIVER=$<TARGET_FILE:orime_flawed_driver>")
endif()

foreach(target IN LISTS process_targets)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE orime::orime ${CMAKE_DL_LIBS})
  target_compile_options(${target} PRIVATE -O0)
  orime_warnings(${target})
endforeach()

if(ORIME_OCLGRIND_DRIVER AND "opencl" IN_LIST orime_built_backends)
  list(APPEND process_settings "ORIME_OCLGRIND_DRIVER=${ORIME_OCLGRIND_DRIVER}")
endif()
if(TARGET orime_command)
  list(APPEND process_settings "ORIME_COMMAND=$<TARGET_FILE:orime_command>")
endif()

list(JOIN devices " " all_device_words)
add_python_tests(process OMP_WAIT_POLICY=passive "ORIME_TEST_DEVICES=${all_device_words}" ${process_settings})
