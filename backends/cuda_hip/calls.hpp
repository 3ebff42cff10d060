// Tabulates the calls that CUDA's driver and HIP's runtime have in common. They differ in their names, but not in how
// they take their arguments, so Orime needs neither's headers. tests/cuda_hip/headers.cpp holds the table against both.
#pragma once

#include "backends/common/shared_library.hpp"

#include <array>
#include <cstdint>
#include <string_view>

namespace orime::detail::cuda_hip {

enum class vendor { nvidia, amd };

using status = int;
using device_address = std::uintptr_t;
using stream_handle = struct opaque_stream*;
using event_handle = struct opaque_event*;
using module_handle = struct opaque_module*;
using function_handle = struct opaque_function*;
using graph_handle = struct opaque_graph*;
using node_handle = struct opaque_node*;
using executable_handle = struct opaque_executable*;

// These have the same values in both.
inline constexpr status success = 0;
inline constexpr status no_memory = 2;
inline constexpr unsigned stream_non_blocking = 1;
inline constexpr unsigned event_without_timing = 2;
inline constexpr unsigned pinned_for_all_devices = 1;

// Only a graph's kernel node is described in two ways.
struct cuda_kernel_node {
    function_handle function;
    std::array<unsigned, 3> groups, lanes;
    unsigned shared_bytes = 0;
    void** parameters;
    std::array<void*, 3> unused = {};
};
struct hip_kernel_node {
    std::array<unsigned, 3> lanes;
    void** unused = nullptr;
    function_handle function;
    std::array<unsigned, 3> groups;
    void** parameters;
    unsigned shared_bytes = 0;
};

// Each row has our name, CUDA's symbol, HIP's symbol, and the parameters.
#define ORIME_CUDA_HIP_CALLS(CALL)                                                                                     \
    CALL(init, cuInit, hipInit, unsigned)                                                                              \
    CALL(get_version, cuDriverGetVersion, hipRuntimeGetVersion, int*)                                                  \
    CALL(get_error_text, cuGetErrorString, hipDrvGetErrorString, status, const char**)                                 \
    CALL(count_devices, cuDeviceGetCount, hipGetDeviceCount, int*)                                                     \
    CALL(get_device, cuDeviceGet, hipDeviceGet, int*, int)                                                             \
    CALL(get_name, cuDeviceGetName, hipDeviceGetName, char*, int, int)                                                 \
    CALL(get_attribute, cuDeviceGetAttribute, hipDeviceGetAttribute, int*, int, int)                                   \
    CALL(get_memory_size, cuDeviceTotalMem_v2, hipDeviceTotalMem, std::size_t*, int)                                   \
    CALL(create_stream, cuStreamCreate, hipStreamCreateWithFlags, stream_handle*, unsigned)                            \
    CALL(synchronise_stream, cuStreamSynchronize, hipStreamSynchronize, stream_handle)                                 \
    CALL(make_stream_wait, cuStreamWaitEvent, hipStreamWaitEvent, stream_handle, event_handle, unsigned)               \
    CALL(create_event, cuEventCreate, hipEventCreateWithFlags, event_handle*, unsigned)                                \
    CALL(record_event, cuEventRecord, hipEventRecord, event_handle, stream_handle)                                     \
    CALL(synchronise_event, cuEventSynchronize, hipEventSynchronize, event_handle)                                     \
    CALL(get_elapsed_time, cuEventElapsedTime, hipEventElapsedTime, float*, event_handle, event_handle)                \
    CALL(destroy_event, cuEventDestroy_v2, hipEventDestroy, event_handle)                                              \
    CALL(allocate_pinned, cuMemHostAlloc, hipHostMalloc, void**, std::size_t, unsigned)                                \
    CALL(free_pinned, cuMemFreeHost, hipHostFree, void*)                                                               \
    CALL(allocate, cuMemAlloc_v2, hipMalloc, device_address*, std::size_t)                                             \
    CALL(free, cuMemFree_v2, hipFree, device_address)                                                                  \
    CALL(fill, cuMemsetD8Async, hipMemsetD8Async, device_address, unsigned char, std::size_t, stream_handle)           \
    CALL(upload, cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync, device_address, const void*, std::size_t, stream_handle)    \
    CALL(download, cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync, void*, device_address, std::size_t, stream_handle)        \
    CALL(load_module, cuModuleLoadData, hipModuleLoadData, module_handle*, const void*)                                \
    CALL(get_function, cuModuleGetFunction, hipModuleGetFunction, function_handle*, module_handle, const char*)        \
    CALL(launch, cuLaunchKernel, hipModuleLaunchKernel, function_handle, unsigned, unsigned, unsigned, unsigned,       \
         unsigned, unsigned, unsigned, stream_handle, void**, void**)                                                  \
    CALL(launch_cooperative, cuLaunchCooperativeKernel, hipModuleLaunchCooperativeKernel, function_handle, unsigned,   \
         unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, stream_handle, void**)                            \
    CALL(create_graph, cuGraphCreate, hipGraphCreate, graph_handle*, unsigned)                                         \
    CALL(add_kernel_node, cuGraphAddKernelNode_v2, hipGraphAddKernelNode, node_handle*, graph_handle,                  \
         const node_handle*, std::size_t, const void*)                                                                 \
    CALL(instantiate_graph, cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags, executable_handle*,             \
         graph_handle, unsigned long long)                                                                             \
    CALL(launch_graph, cuGraphLaunch, hipGraphLaunch, executable_handle, stream_handle)                                \
    CALL(destroy_graph, cuGraphDestroy, hipGraphDestroy, graph_handle)                                                 \
    CALL(destroy_executable, cuGraphExecDestroy, hipGraphExecDestroy, executable_handle)

/// Declares a row as a member of a table that has the members `maker` and `library`.
#define ORIME_IMPORT_EITHER(name, nvidia_symbol, amd_symbol, ...)                                                      \
    status (*name)(__VA_ARGS__) = library.function(maker == vendor::nvidia ? #nvidia_symbol : #amd_symbol);

/// A table is never destroyed, because static arrays need it at exit.
struct call_table {
    vendor maker;
    shared_library library;

    ORIME_CUDA_HIP_CALLS(ORIME_IMPORT_EITHER)
    status (*take_last_error)() = maker == vendor::amd ? library.function("hipGetLastError") : imported_function{};

    /// HIP keeps a failure for the thread's next hipGetLastError. This clears it, since the user's code did not fail.
    bool succeeded(status result) const;
    /// Throws device_error, which says that `action` failed and why.
    void check(status result, std::string_view action) const {
        if (result != success) fail(result, action);
    }

private:
    [[noreturn]] void fail(status result, std::string_view action) const;
};

} // namespace orime::detail::cuda_hip
