# The flags that kernels need, and the warnings that Orime's own code is held to.

if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12) AND
   NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 14))
  message(FATAL_ERROR "Orime needs g++ 12, clang++ 14 or later, not ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and configure a new build folder.")
endif()

# Sets `result` if the compiler fuses a complex multiply although contraction is off.
function(orime_probe_fusion result)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -O3 -mavx2 -mfma -ffp-contract=off -S -o -
                            "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fusion_probe.cpp"
                    OUTPUT_VARIABLE assembly COMMAND_ERROR_IS_FATAL ANY)
    if(assembly MATCHES "vfm(add|sub)")
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Users compile the native form of their kernels, so these flags are public.
set(orime_kernel_flags -ffp-contract=off -fno-trapping-math -fno-math-errno -fopenmp-simd)
function(orime_export_kernel_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PUBLIC
    "$<$<COMPILE_LANGUAGE:CXX>:${orime_kernel_flags}>"
    # Not every kernel can be vectorised, and clang would warn about each one.
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>"
    # Kernels join conditions with & and |.
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-bitwise-instead-of-logical>")
  orime_probe_fusion(compiler_fuses)
  if(compiler_fuses)
    message(STATUS "Orime: this compiler fuses against -ffp-contract=off; the kernels at risk will not use wide vectors")
    target_compile_definitions(${target} PUBLIC
      "$<$<CXX_COMPILER_VERSION:${CMAKE_CXX_COMPILER_VERSION}>:ORIME_COMPILER_FUSES>")
    set(orime_fusion_flag -DORIME_COMPILER_FUSES PARENT_SCOPE)
  endif()
endfunction()

function(orime_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion $<$<BOOL:${ORIME_WERROR}>:-Werror>)
endfunction()

function(orime_library_settings target)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" binary_interface ${orime_version})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON VERSION ${orime_version} SOVERSION ${binary_interface})
  # A parent with no build type has not asked for a slow solver.
  if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)
  endif()
  orime_warnings(${target})
endfunction()

# Under CMAKE_UNITY_BUILD, each folder of a target is one unit, so that a new file can clash only with its neighbours.
# Folders below the second level join their parent, because each unit spends seconds on reading the headers.
# With ORIME_LARGE_UNITS, which is for builds without optimisation, the library has one unit for each top folder.
# Call it in the target's own folder, after its last source is added.
function(orime_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(REGEX REPLACE "^([^/]+/[^/]+)/.*" "\\1" folder "${folder}")
    if(ORIME_LARGE_UNITS AND target STREQUAL "orime")
      string(REGEX REPLACE "/.*" "" folder "${folder}")
    endif()
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
  # g++ takes an included .cpp file for a header, where types of unnamed namespaces would be a mistake.
  target_compile_options(${target} PRIVATE
    "$<$<AND:$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>,$<CXX_COMPILER_ID:GNU>>:-Wno-subobject-linkage>")
  # It also spends a tenth of its time on collecting garbage in such a unit, which a machine with memory can spare.
  cmake_host_system_information(RESULT mebibytes QUERY TOTAL_PHYSICAL_MEMORY)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  math(EXPR share "${mebibytes} / ${cores}")
  if(CMAKE_UNITY_BUILD AND share GREATER 6000)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=2000000>)
  endif()
endfunction()

# CMake leaves each file that has flags of its own out of a unity build. So in such a build, this replaces the files in
# the list variable `files` by one that includes them all, which can be given the flags.
function(orime_unite_apart name files)
  if(NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  set(includes "")
  foreach(source IN LISTS ${files})
    cmake_path(ABSOLUTE_PATH source)
    set_source_files_properties("${source}" PROPERTIES HEADER_FILE_ONLY ON)
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
  set(unit "${CMAKE_CURRENT_BINARY_DIR}/unity_${name}.cpp")
  file(CONFIGURE OUTPUT "${unit}" CONTENT "@includes@" @ONLY)
  set(${files} "${unit}" PARENT_SCOPE)
endfunction()
