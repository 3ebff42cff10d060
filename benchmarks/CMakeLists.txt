# The benchmarks, and the yardsticks: the CG programs that cg.py times. Each is built if its libraries are found.
set(CMAKE_UNITY_BUILD OFF) # A peer must be compiled apart from what it is compared with.

# A peer is fully optimised in any build type, and without the flags that make Orime exact.
function(orime_add_yardstick name source)
    add_executable(${name} ${source})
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

orime_add_yardstick(orime_cg yardsticks/orime_cg.cpp orime::orime fmt::fmt)
set_target_properties(orime_cg PROPERTIES CXX_STANDARD 20)

find_package(Eigen3 QUIET NO_MODULE)
find_package(OpenMP QUIET COMPONENTS CXX)
if(Eigen3_FOUND AND OpenMP_CXX_FOUND)
    orime_add_yardstick(eigen_cg yardsticks/eigen_cg.cpp Eigen3::Eigen OpenMP::OpenMP_CXX)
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
    orime_add_yardstick(petsc_cg yardsticks/petsc_cg.cpp PkgConfig::PETSC MPI::MPI_CXX)
else()
    message(STATUS "No PETSc yardstick: it needs pkg-config, MPI and PETSc (libpetsc-real-dev)")
endif()

find_path(ORIME_HYPRE_INCLUDE_DIR HYPRE.h PATH_SUFFIXES hypre)
find_library(ORIME_HYPRE_LIBRARY HYPRE)
if(ORIME_HYPRE_INCLUDE_DIR AND ORIME_HYPRE_LIBRARY AND MPI_CXX_FOUND)
    orime_add_yardstick(hypre_multigrid multigrid/hypre.cpp "${ORIME_HYPRE_LIBRARY}" MPI::MPI_CXX)
    target_include_directories(hypre_multigrid SYSTEM PRIVATE "${ORIME_HYPRE_INCLUDE_DIR}")
else()
    message(STATUS "No hypre yardstick: it needs MPI and hypre (libhypre-dev)")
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
    orime_add_yardstick(vendor_cg yardsticks/vendor_cg.cu CUDA::cusparse CUDA::cublas)
else()
    message(STATUS "No vendor yardstick: it needs nvcc, cuSPARSE and cuBLAS (the CUDA toolkit)")
endif()

function(orime_add_benchmark name)
  add_executable(${name}_benchmark ${ARGN})
  set_target_properties(${name}_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" CUDA_STANDARD 17)
  target_compile_options(${name}_benchmark PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;$<$<BOOL:${ORIME_WERROR}>:-Werror>>")
  target_link_libraries(${name}_benchmark PRIVATE orime::orime fmt::fmt $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
endfunction()

function(orime_add_cuda_peer name)
  if(CMAKE_CUDA_COMPILER)
    target_sources(${name}_benchmark PRIVATE ${ARGN})
    target_compile_definitions(${name}_benchmark PRIVATE HAS_PLAIN_CUDA)
  endif()
endfunction()

orime_add_benchmark(multigrid multigrid/main.cpp)
orime_add_benchmark(overheads overheads/main.cpp)
orime_add_benchmark(reading reading/main.cpp)
if(TARGET orime_mpi)
  orime_add_benchmark(links ranks/links.cpp)
  orime_add_benchmark(ranks_multigrid ranks/multigrid.cpp)
  orime_add_benchmark(sweeps ranks/sweeps.cpp)
  foreach(name links ranks_multigrid sweeps)
    target_link_libraries(${name}_benchmark PRIVATE orime::mpi)
  endforeach()
endif()
if(TARGET orime_mpi AND ORIME_METIS_INCLUDE_DIR AND ORIME_METIS_LIBRARY)
  orime_add_benchmark(halos ranks/halos.cpp)
  target_include_directories(halos_benchmark PRIVATE "${PROJECT_SOURCE_DIR}" "${ORIME_METIS_INCLUDE_DIR}")
  target_link_libraries(halos_benchmark PRIVATE orime::mpi "${ORIME_METIS_LIBRARY}")
endif()
if(NOT OpenMP_CXX_FOUND OR NOT ORIME_CLANG)
  message(STATUS "No benchmarks of kernels: they need clang, and their peers need OpenMP")
  return()
endif()

# Orime's kernels and the plain ones get the same instruction set.
foreach(name gangs layouts loops)
  orime_add_benchmark(${name} ${name}/main.cpp ${name}/plain_openmp.cpp ${name}/with_orime.cpp)
  target_compile_options(${name}_benchmark PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-march=native>)
endforeach()
target_sources(gangs_benchmark PRIVATE gangs/overlap.cpp)
orime_kernel_sources(gangs_benchmark gangs/overlap.cpp gangs/with_orime.cpp)
orime_kernel_sources(layouts_benchmark layouts/with_orime.cpp)
set_source_files_properties(layouts/plain_openmp.cpp loops/plain_openmp.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
set_source_files_properties(gangs/fast_math_cuda.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
orime_add_cuda_peer(gangs gangs/fast_math_cuda.cu gangs/plain_cuda.cu)
orime_add_cuda_peer(layouts layouts/plain_cuda.cu)
if(TARGET CUDA::cublas)
  orime_add_cuda_peer(loops loops/plain_cuda.cu)
  target_link_libraries(loops_benchmark PRIVATE CUDA::cublas ${CMAKE_DL_LIBS})
endif()

orime_add_benchmark(ordinary ordinary/main.cpp ordinary/ordinary.cpp ordinary/traced.cpp)
orime_kernel_sources(ordinary_benchmark ordinary/ordinary.cpp)
set_source_files_properties(ordinary/traced.cpp PROPERTIES COMPILE_OPTIONS -march=native)
if(TARGET CUDA::cublas)
  orime_add_cuda_peer(ordinary ordinary/plain_cuda.cu)
  target_link_libraries(ordinary_benchmark PRIVATE CUDA::cublas)
endif()

# Orime gets no flag for the processor here, and the twins do.
orime_add_benchmark(applications applications/main.cpp applications/plain_openmp.cpp)
orime_kernel_sources(applications_benchmark applications/main.cpp)
set_source_files_properties(applications/plain_openmp.cpp PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast")

orime_add_benchmark(algorithms algorithms/main.cpp algorithms/plain_cpu.cpp)
orime_add_cuda_peer(algorithms algorithms/plain_cuda.cu)
find_package(TBB QUIET CONFIG)
if(TARGET TBB::tbb)
  target_link_libraries(algorithms_benchmark PRIVATE TBB::tbb)
  target_compile_definitions(algorithms_benchmark PRIVATE HAS_TBB)
else()
  message(STATUS "No parallel std::sort to compare with: it needs TBB (libtbb-dev)")
endif()

# Orime chooses its instruction set at run time here, so that ORIME_CPU_ISA can show what each is worth.
orime_add_benchmark(black_scholes maths/black_scholes.cpp maths/fast_math_openmp.cpp maths/plain_openmp.cpp)
orime_kernel_sources(black_scholes_benchmark maths/black_scholes.cpp)
orime_add_benchmark(functions maths/functions.cpp)
set_source_files_properties(maths/plain_openmp.cpp PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
set_source_files_properties(maths/fast_math_openmp.cpp PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast;-ffast-math")
orime_add_cuda_peer(black_scholes maths/plain_cuda.cu)
