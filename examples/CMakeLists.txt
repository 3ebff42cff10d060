# Each folder is one program, example_<folder>. They fail if their answer is wrong, so they serve as tests too.
set(examples cg himeno particles)

foreach(name IN LISTS examples)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_executable(example_${name} ${sources})
  set_target_properties(example_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_link_libraries(example_${name} PRIVATE orime::orime)
  orime_warnings(example_${name})
  set_property(GLOBAL APPEND PROPERTY orime_examples example_${name})
endforeach()
