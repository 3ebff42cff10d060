# A program and a plug-in that each link Orime, so that a static build gives them a copy each.
add_library(orime_plug_in MODULE plug_in.cpp)
add_executable(orime_plug_in_host program.cpp)
foreach(target orime_plug_in orime_plug_in_host)
  target_link_libraries(${target} PRIVATE orime::orime ${CMAKE_DL_LIBS})
  target_compile_options(${target} PRIVATE -O0)
  orime_warnings(${target})
endforeach()

foreach(device IN LISTS fast_devices)
  string(REPLACE ":" "_" name "plug_in_${device}")
  add_test(NAME ${name} COMMAND orime_plug_in_host $<TARGET_FILE:orime_plug_in>)
  set_property(TEST ${name} PROPERTY ENVIRONMENT ORIME_DEVICE=${device} ${test_settings})
endforeach()
