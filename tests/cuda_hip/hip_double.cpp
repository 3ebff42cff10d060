// A test double of HIP's runtime and of hiprtc, which forwards to CUDA, so that the hip backend's host code can run the
// whole suite on an NVIDIA GPU. Where HIP is stricter than CUDA, so is this. It says nothing of AMD's compiler or GPUs.
#include "backends/hip/device.hpp"

#include <cuda.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace {

thread_local CUresult last_error = CUDA_SUCCESS;

/// HIP needs no context to be made current.
template <class... Parameters, class... Arguments>
CUresult forward(CUresult (*call)(Parameters...), Arguments... arguments) {
    static CUcontext primary = [] {
        CUcontext made = nullptr;
        cuInit(0);
        cuDevicePrimaryCtxRetain(&made, 0);
        return made;
    }();
    cuCtxPushCurrent(primary);
    const CUresult result = call(arguments...);
    CUcontext popped = nullptr;
    cuCtxPopCurrent(&popped);
    if (result != CUDA_SUCCESS) last_error = result;
    return result;
}

constexpr std::string_view clang_builtins = R"(#define __builtin_amdgcn_fence(order, scope) __threadfence()
#define __hip_atomic_load(place, order, scope) acquire(place)
template <class T> __device__ T acquire(const volatile T* place) { T value = *place; __threadfence(); return value; }
#line 1
)";

} // namespace

// The functions have HIP's names.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

CUresult hipInit(unsigned flags) { return cuInit(flags); }
CUresult hipGetLastError() { return std::exchange(last_error, CUDA_SUCCESS); }
CUresult hipDrvGetErrorString(CUresult error, const char** text) { return cuGetErrorString(error, text); }
CUresult hipRuntimeGetVersion(int* version) { return *version = 60'000'000, CUDA_SUCCESS; }
CUresult hipGetDeviceCount(int* count) { return *count = 1, CUDA_SUCCESS; }
CUresult hipGetDevice(int* device) { return *device = 0, CUDA_SUCCESS; }
CUresult hipSetDevice(int device) { return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE; }
CUresult hipDeviceGet(int* device, int number) { return cuDeviceGet(device, number); }
CUresult hipDeviceTotalMem(std::size_t* bytes, int device) { return cuDeviceTotalMem(bytes, device); }

CUresult hipDeviceGetName(char* name, int room, int /*device*/) {
    std::snprintf(name, static_cast<std::size_t>(room), "A test double of HIP, on CUDA");
    return CUDA_SUCCESS;
}

CUresult hipDeviceGetAttribute(int* value, int which, int device) {
    constexpr auto numbers = orime::detail::hip::attributes;
    for (const auto& [own, other] : {std::pair{numbers.compute_units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
                                     {numbers.most_lanes, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
                                     {numbers.most_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK},
                                     {numbers.cooperative_launch, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH}})
        if (which == own) return cuDeviceGetAttribute(value, other, device);
    return CUDA_ERROR_INVALID_VALUE;
}

CUresult hipGetDevicePropertiesR0600(orime::detail::hip::device_description* found, int device) {
    int major = 0;
    int minor = 0;
    cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    std::snprintf(found->target, sizeof found->target, "sm_%d%d", major, minor);
    return CUDA_SUCCESS;
}

CUresult hipStreamCreateWithFlags(CUstream* stream, unsigned flags) { return forward(cuStreamCreate, stream, flags); }
CUresult hipStreamSynchronize(CUstream stream) { return forward(cuStreamSynchronize, stream); }
CUresult hipStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return forward(cuStreamWaitEvent, stream, event, flags);
}

CUresult hipEventCreateWithFlags(CUevent* event, unsigned flags) { return forward(cuEventCreate, event, flags); }
CUresult hipEventRecord(CUevent event, CUstream stream) { return forward(cuEventRecord, event, stream); }
CUresult hipEventSynchronize(CUevent event) { return forward(cuEventSynchronize, event); }
CUresult hipEventElapsedTime(float* time, CUevent start, CUevent end) {
    return forward(cuEventElapsedTime, time, start, end);
}
CUresult hipEventDestroy(CUevent event) { return forward(cuEventDestroy, event); }

CUresult hipHostMalloc(void** memory, std::size_t bytes, unsigned flags) {
    return forward(cuMemHostAlloc, memory, bytes, flags);
}
CUresult hipHostFree(void* memory) { return forward(cuMemFreeHost, memory); }
CUresult hipMalloc(CUdeviceptr* address, std::size_t bytes) { return forward(cuMemAlloc, address, bytes); }
CUresult hipFree(CUdeviceptr address) { return forward(cuMemFree, address); }
CUresult hipMemsetD8Async(CUdeviceptr target, unsigned char value, std::size_t bytes, CUstream stream) {
    return forward(cuMemsetD8Async, target, value, bytes, stream);
}
CUresult hipMemcpyHtoDAsync(CUdeviceptr target, const void* source, std::size_t bytes, CUstream stream) {
    return forward(cuMemcpyHtoDAsync, target, source, bytes, stream);
}
CUresult hipMemcpyDtoHAsync(void* target, CUdeviceptr source, std::size_t bytes, CUstream stream) {
    return forward(cuMemcpyDtoHAsync, target, source, bytes, stream);
}

CUresult hipModuleLoadData(CUmodule* module, const void* image) { return forward(cuModuleLoadData, module, image); }
CUresult hipModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    return forward(cuModuleGetFunction, function, module, name);
}

CUresult hipModuleLaunchKernel(CUfunction function, unsigned groups, unsigned groups_y, unsigned groups_z,
                               unsigned lanes, unsigned lanes_y, unsigned lanes_z, unsigned shared, CUstream stream,
                               void** parameters, void** extra) {
    if (std::uint64_t{groups} * lanes > UINT32_MAX) return CUDA_ERROR_INVALID_VALUE;
    return forward(cuLaunchKernel, function, groups, groups_y, groups_z, lanes, lanes_y, lanes_z, shared, stream,
                   parameters, extra);
}

CUresult hipModuleLaunchCooperativeKernel(CUfunction function, unsigned groups, unsigned groups_y, unsigned groups_z,
                                          unsigned lanes, unsigned lanes_y, unsigned lanes_z, unsigned shared,
                                          CUstream stream, void** parameters) {
    return forward(cuLaunchCooperativeKernel, function, groups, groups_y, groups_z, lanes, lanes_y, lanes_z, shared,
                   stream, parameters);
}

CUresult hipGraphCreate(CUgraph* graph, unsigned flags) { return forward(cuGraphCreate, graph, flags); }
CUresult hipGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* earlier, std::size_t count,
                               const orime::detail::cuda_hip::hip_kernel_node* given) {
    const CUDA_KERNEL_NODE_PARAMS translated{reinterpret_cast<CUfunction>(given->function),
                                             given->groups[0],
                                             given->groups[1],
                                             given->groups[2],
                                             given->lanes[0],
                                             given->lanes[1],
                                             given->lanes[2],
                                             given->shared_bytes,
                                             given->parameters,
                                             given->unused,
                                             nullptr,
                                             nullptr};
    return forward(cuGraphAddKernelNode, node, graph, earlier, count, &translated);
}
CUresult hipGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
    return forward(cuGraphInstantiateWithFlags, executable, graph, flags);
}
CUresult hipGraphLaunch(CUgraphExec executable, CUstream stream) { return forward(cuGraphLaunch, executable, stream); }
CUresult hipGraphDestroy(CUgraph graph) { return forward(cuGraphDestroy, graph); }
CUresult hipGraphExecDestroy(CUgraphExec executable) { return forward(cuGraphExecDestroy, executable); }

const char* hiprtcGetErrorString(nvrtcResult result) { return nvrtcGetErrorString(result); }
nvrtcResult hiprtcDestroyProgram(nvrtcProgram* program) { return nvrtcDestroyProgram(program); }
nvrtcResult hiprtcGetProgramLogSize(nvrtcProgram program, std::size_t* size) {
    return nvrtcGetProgramLogSize(program, size);
}
nvrtcResult hiprtcGetProgramLog(nvrtcProgram program, char* log) { return nvrtcGetProgramLog(program, log); }
nvrtcResult hiprtcGetCodeSize(nvrtcProgram program, std::size_t* size) { return nvrtcGetCUBINSize(program, size); }
nvrtcResult hiprtcGetCode(nvrtcProgram program, char* code) { return nvrtcGetCUBIN(program, code); }

nvrtcResult hiprtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int count,
                                const char* const* headers, const char* const* names) {
    return nvrtcCreateProgram(program, (std::string(clang_builtins) + source).c_str(), name, count, headers, names);
}

/// Without each of hiprtc's options for exact arithmetic, the results are inexact here too.
nvrtcResult hiprtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
    const auto find = [&](std::string_view start) {
        const auto* found =
            std::find_if(options, options + count, [&](std::string_view each) { return each.starts_with(start); });
        return found == options + count ? nullptr : *found;
    };
    const char* target = find("--offload-arch=");
    if (target == nullptr) return NVRTC_ERROR_INVALID_OPTION;
    const std::string architecture = std::string("-arch") + std::strchr(target, '=');
    const bool is_exact = find("-fhip-fp32-correctly-rounded-divide-sqrt") != nullptr;
    const std::array translated{architecture.c_str(), find("-ffp-contract=off") ? "--fmad=false" : "--fmad=true",
                                find("-fno-gpu-flush-denormals-to-zero") ? "--ftz=false" : "--ftz=true",
                                is_exact ? "--prec-div=true" : "--prec-div=false",
                                is_exact ? "--prec-sqrt=true" : "--prec-sqrt=false"};
    return nvrtcCompileProgram(program, translated.size(), translated.data());
}
}
// NOLINTEND(readability-identifier-naming)
