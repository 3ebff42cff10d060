// Loads the CUDA driver's functions at run time.
#pragma once

#include "backends/common/shared_library.hpp"

#include <cuda.h>

#include <string_view>

// The header would choose a version that drivers before 12.8 lack.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float*, CUevent, CUevent); // NOLINT(readability-identifier-naming)

namespace orime::detail::cuda {

struct driver_api {
    shared_library library{{"libcuda.so.1"}, "install NVIDIA's driver"};

    ORIME_IMPORT(cuInit);
    ORIME_IMPORT(cuDriverGetVersion);
    ORIME_IMPORT(cuGetErrorString);
    ORIME_IMPORT(cuDeviceGetCount);
    ORIME_IMPORT(cuDeviceGet);
    ORIME_IMPORT(cuDeviceGetName);
    ORIME_IMPORT(cuDeviceGetAttribute);
    ORIME_IMPORT(cuDeviceTotalMem);
    ORIME_IMPORT(cuDevicePrimaryCtxRetain);
    ORIME_IMPORT(cuCtxGetCurrent);
    ORIME_IMPORT(cuCtxPushCurrent);
    ORIME_IMPORT(cuCtxPopCurrent);
    ORIME_IMPORT(cuStreamCreate);
    ORIME_IMPORT(cuStreamSynchronize);
    ORIME_IMPORT(cuStreamWaitEvent);
    ORIME_IMPORT(cuStreamBeginCapture);
    ORIME_IMPORT(cuStreamEndCapture);
    ORIME_IMPORT(cuEventCreate);
    ORIME_IMPORT(cuEventRecord);
    ORIME_IMPORT(cuEventSynchronize);
    ORIME_IMPORT(cuEventElapsedTime);
    ORIME_IMPORT(cuEventDestroy);
    ORIME_IMPORT(cuMemHostAlloc);
    ORIME_IMPORT(cuMemFreeHost);
    ORIME_IMPORT(cuMemAlloc);
    ORIME_IMPORT(cuMemFree);
    ORIME_IMPORT(cuMemsetD8Async);
    ORIME_IMPORT(cuMemcpyHtoDAsync);
    ORIME_IMPORT(cuMemcpyDtoHAsync);
    ORIME_IMPORT(cuModuleLoadData);
    ORIME_IMPORT(cuModuleGetFunction);
    ORIME_IMPORT(cuLaunchKernel);
    ORIME_IMPORT(cuLaunchCooperativeKernel);
    ORIME_IMPORT(cuGraphInstantiateWithFlags);
    ORIME_IMPORT(cuGraphLaunch);
    ORIME_IMPORT(cuGraphDestroy);
    ORIME_IMPORT(cuGraphExecDestroy);
};

/// Throws device_error if there is no driver.
const driver_api& api();

/// Throws device_error, which says that `action` failed and why.
void check(CUresult result, std::string_view action);

/// Makes a context current, and then gives the thread back the one that the user's own CUDA code had.
class in_context {
public:
    explicit in_context(CUcontext context) {
        CUcontext current = nullptr;
        api().cuCtxGetCurrent(&current);
        pushed_ = current != context && api().cuCtxPushCurrent(context) == CUDA_SUCCESS;
    }
    in_context(const in_context&) = delete;
    in_context& operator=(const in_context&) = delete;
    ~in_context() {
        CUcontext popped = nullptr;
        if (pushed_) api().cuCtxPopCurrent(&popped);
    }

private:
    bool pushed_ = false;
};

} // namespace orime::detail::cuda
