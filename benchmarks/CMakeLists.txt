# The yardsticks that cg.py times beside Orime. Each is built if its library is found.
set(CMAKE_UNITY_BUILD OFF) # A peer must be compiled apart from what it is compared with.

# A peer is built at its best in any build type, and without the flags that make Orime exact.
function(orime_add_yardstick name source)
    add_executable(${name} yardsticks/${source})
    set_target_properties(${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
        COMPILE_OPTIONS -O3
        COMPILE_DEFINITIONS NDEBUG
        CXX_STANDARD 17
        CXX_EXTENSIONS ON
        CUDA_STANDARD 17)
    # The peers index with int, which clang's -Wconversion would flag at every subscript.
    target_compile_options(${name} PRIVATE
        "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion>")
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_dependencies(orime_yardsticks ${name})
endfunction()

add_custom_target(orime_yardsticks)

orime_add_yardstick(orime_cg orime_cg.cpp orime::orime fmt::fmt)
set_target_properties(orime_cg PROPERTIES CXX_STANDARD 20)

find_package(Eigen3 QUIET NO_MODULE)
find_package(OpenMP QUIET COMPONENTS CXX)
if(Eigen3_FOUND AND OpenMP_CXX_FOUND)
    orime_add_yardstick(eigen_cg eigen_cg.cpp Eigen3::Eigen OpenMP::OpenMP_CXX)
    # g++ 12 warns about its own AVX-512 intrinsics.
    target_compile_options(eigen_cg PRIVATE -march=native $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
else()
    message(STATUS "No Eigen yardstick: it needs OpenMP and Eigen (libeigen3-dev)")
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_search_module(PETSC QUIET IMPORTED_TARGET PETSc petsc)
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(PETSC_FOUND AND MPI_CXX_FOUND)
    orime_add_yardstick(petsc_cg petsc_cg.cpp PkgConfig::PETSC MPI::MPI_CXX)
else()
    message(STATUS "No PETSc yardstick: it needs pkg-config, MPI and PETSc (libpetsc-real-dev)")
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        # "native" is an error where there is no GPU to ask.
        execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE gpu_status OUTPUT_QUIET ERROR_QUIET)
        if(gpu_status EQUAL 0 AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.24)
            set(CMAKE_CUDA_ARCHITECTURES native)
        else()
            set(CMAKE_CUDA_ARCHITECTURES 90)
        endif()
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit QUIET)
endif()
if(CMAKE_CUDA_COMPILER AND TARGET CUDA::cusparse AND TARGET CUDA::cublas)
    orime_add_yardstick(vendor_cg vendor_cg.cu CUDA::cusparse CUDA::cublas)
else()
    message(STATUS "No vendor yardstick: it needs nvcc, cuSPARSE and cuBLAS (the CUDA toolkit)")
endif()

# Orime's kernels and the plain ones get the same instruction set.
if(OpenMP_CXX_FOUND)
    add_executable(layouts_benchmark layouts/main.cpp layouts/plain_openmp.cpp layouts/with_orime.cpp)
    set_target_properties(layouts_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" CUDA_STANDARD 17)
    target_compile_options(layouts_benchmark PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-march=native;-Wall;-Wextra>")
    set_source_files_properties(layouts/plain_openmp.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
    target_link_libraries(layouts_benchmark PRIVATE orime::orime fmt::fmt OpenMP::OpenMP_CXX)
    if(CMAKE_CUDA_COMPILER)
        target_sources(layouts_benchmark PRIVATE layouts/plain_cuda.cu)
        target_compile_definitions(layouts_benchmark PRIVATE HAS_PLAIN_CUDA)
    endif()
endif()

if(OpenMP_CXX_FOUND)
    add_executable(gangs_benchmark gangs/main.cpp gangs/overlap.cpp gangs/plain_openmp.cpp gangs/with_orime.cpp)
    set_target_properties(gangs_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" CUDA_STANDARD 17)
    target_compile_options(gangs_benchmark PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-march=native;-Wall;-Wextra>")
    target_link_libraries(gangs_benchmark PRIVATE orime::orime fmt::fmt OpenMP::OpenMP_CXX)
    if(CMAKE_CUDA_COMPILER)
        target_sources(gangs_benchmark PRIVATE gangs/fast_math_cuda.cu gangs/plain_cuda.cu)
        set_source_files_properties(gangs/fast_math_cuda.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
        target_compile_definitions(gangs_benchmark PRIVATE HAS_PLAIN_CUDA)
    endif()
endif()

if(OpenMP_CXX_FOUND)
    add_executable(loops_benchmark loops/main.cpp loops/plain_openmp.cpp loops/with_orime.cpp)
    set_target_properties(loops_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" CUDA_STANDARD 17)
    target_compile_options(loops_benchmark PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-march=native;-Wall;-Wextra>")
    set_source_files_properties(loops/plain_openmp.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
    target_link_libraries(loops_benchmark PRIVATE orime::orime fmt::fmt OpenMP::OpenMP_CXX)
    if(CMAKE_CUDA_COMPILER AND TARGET CUDA::cublas)
        target_sources(loops_benchmark PRIVATE loops/plain_cuda.cu)
        target_compile_definitions(loops_benchmark PRIVATE HAS_PLAIN_CUDA)
        target_link_libraries(loops_benchmark PRIVATE CUDA::cublas ${CMAKE_DL_LIBS})
    endif()
endif()

# Orime chooses its instruction set at run time here, so that ORIME_CPU_ISA can show what each is worth.
if(OpenMP_CXX_FOUND)
    add_executable(black_scholes_benchmark maths/black_scholes.cpp maths/fast_math_openmp.cpp maths/plain_openmp.cpp)
    add_executable(functions_benchmark maths/functions.cpp)
    foreach(program black_scholes_benchmark functions_benchmark)
        set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" CUDA_STANDARD 17)
        target_compile_options(${program} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
        target_compile_definitions(${program} PRIVATE ORIME_CPU_DISPATCH)
        target_link_libraries(${program} PRIVATE orime::orime fmt::fmt OpenMP::OpenMP_CXX)
    endforeach()
    set_source_files_properties(maths/plain_openmp.cpp PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
    set_source_files_properties(maths/fast_math_openmp.cpp PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast;-ffast-math")
    if(CMAKE_CUDA_COMPILER)
        target_sources(black_scholes_benchmark PRIVATE maths/plain_cuda.cu)
        target_compile_definitions(black_scholes_benchmark PRIVATE HAS_PLAIN_CUDA)
    endif()
endif()

add_executable(reading_benchmark reading/main.cpp)
set_target_properties(reading_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_compile_options(reading_benchmark PRIVATE -Wall -Wextra)
target_link_libraries(reading_benchmark PRIVATE orime::orime fmt::fmt)

if(TARGET orime_mpi)
  add_executable(links_benchmark ranks/links.cpp)
  set_target_properties(links_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_link_libraries(links_benchmark PRIVATE orime::mpi)
  orime_warnings(links_benchmark)
endif()
