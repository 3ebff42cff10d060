// Holds Orime's own declarations of CUDA or HIP against the vendor's headers. Compiling this file is the test.
#include "backends/cuda/device.hpp"
#include "backends/hip/device.hpp"

#ifdef __HIP_PLATFORM_AMD__
#define __HIP_DISABLE_CPP_FUNCTIONS__ // Templates would overload hipMalloc.
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#define EITHER(nvidia, amd) amd
#else
#include <cuda.h>
#include <nvrtc.h>
#define EITHER(nvidia, amd) nvidia
#endif

#include <cstddef>
#include <type_traits>

namespace {

using namespace orime::detail;
using namespace orime::detail::cuda_hip;

/// Numbers, enums and pointers of one size are passed alike, and so are pointers to such things.
template <class Ours, class Theirs>
constexpr bool is_passed_alike() {
    using ours = std::remove_pointer_t<Ours>;
    using theirs = std::remove_pointer_t<Theirs>;
    if constexpr (std::is_pointer_v<Ours> && std::is_scalar_v<ours>)
        return std::is_pointer_v<Theirs> && is_passed_alike<ours, theirs>();
    else
        return sizeof(Ours) == sizeof(Theirs) && std::is_scalar_v<Theirs> && // NOLINT(bugprone-sizeof-expression)
               std::is_floating_point_v<Ours> == std::is_floating_point_v<Theirs>;
}

template <class... Ours>
struct parameters {
    template <class Result, class... Theirs>
    static constexpr bool match(Result (*)(Theirs...)) {
        return is_passed_alike<status, Result>() && (is_passed_alike<Ours, Theirs>() && ...);
    }
};

#define CHECK_CALL(name, nvidia, amd, ...) static_assert(parameters<__VA_ARGS__>::match(::EITHER(nvidia, amd)), #name);
ORIME_CUDA_HIP_CALLS(CHECK_CALL)
ORIME_RTC_CALLS(CHECK_CALL)

static_assert(success == EITHER(CUDA_SUCCESS, hipSuccess) && success == EITHER(NVRTC_SUCCESS, HIPRTC_SUCCESS));
static_assert(no_memory == EITHER(CUDA_ERROR_OUT_OF_MEMORY, hipErrorOutOfMemory));
static_assert(stream_non_blocking == EITHER(CU_STREAM_NON_BLOCKING, hipStreamNonBlocking));
static_assert(event_without_timing == EITHER(CU_EVENT_DISABLE_TIMING, hipEventDisableTiming));
static_assert(pinned_for_all_devices == EITHER(CU_MEMHOSTALLOC_PORTABLE, hipHostMallocPortable));

using our_node = EITHER(cuda_kernel_node, hip_kernel_node);
using their_node = EITHER(CUDA_KERNEL_NODE_PARAMS_v2, hipKernelNodeParams);
static_assert(sizeof(our_node) == sizeof(their_node));
static_assert(offsetof(our_node, function) == offsetof(their_node, func));
static_assert(offsetof(our_node, groups) == offsetof(their_node, EITHER(gridDimX, gridDim)));
static_assert(offsetof(our_node, lanes) == offsetof(their_node, EITHER(blockDimX, blockDim)));
static_assert(offsetof(our_node, parameters) == offsetof(their_node, kernelParams));

constexpr attribute_numbers numbers = EITHER(cuda, hip)::attributes;
static_assert(numbers.compute_units ==
              EITHER(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, hipDeviceAttributeMultiprocessorCount));
static_assert(numbers.most_lanes ==
              EITHER(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, hipDeviceAttributeMaxThreadsPerBlock));
static_assert(numbers.most_shared_bytes ==
              EITHER(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, hipDeviceAttributeMaxSharedMemoryPerBlock));
static_assert(numbers.cooperative_launch ==
              EITHER(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, hipDeviceAttributeCooperativeLaunch));

#ifdef __HIP_PLATFORM_AMD__
static_assert(sizeof(hip::device_description) == sizeof(hipDeviceProp_tR0600));
static_assert(offsetof(hip::device_description, target) == offsetof(hipDeviceProp_tR0600, gcnArchName));
static_assert(parameters<hip::device_description*, int>::match(hipGetDevicePropertiesR0600));
static_assert(parameters<int*>::match(hipGetDevice) && parameters<int>::match(hipSetDevice));
static_assert(parameters<>::match(hipGetLastError));
#else
static_assert(cuda::major_capability_attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(cuda::minor_capability_attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(parameters<void**, int>::match(cuDevicePrimaryCtxRetain) && parameters<void**>::match(cuCtxGetCurrent));
static_assert(parameters<void*>::match(cuCtxPushCurrent_v2) && parameters<void**>::match(cuCtxPopCurrent_v2));
#endif

} // namespace
