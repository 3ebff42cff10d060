// The CUDA driver's functions, loaded at run time.
#pragma once

#include "backends/common/shared_library.hpp"

#include <cuda.h>

#include <string_view>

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
    ORIME_IMPORT(cuDevicePrimaryCtxRetain);
    ORIME_IMPORT(cuCtxPushCurrent);
    ORIME_IMPORT(cuCtxPopCurrent);
    ORIME_IMPORT(cuStreamCreate);
    ORIME_IMPORT(cuStreamSynchronize);
    ORIME_IMPORT(cuStreamBeginCapture);
    ORIME_IMPORT(cuStreamEndCapture);
    ORIME_IMPORT(cuMemAlloc);
    ORIME_IMPORT(cuMemFree);
    ORIME_IMPORT(cuMemsetD8Async);
    ORIME_IMPORT(cuMemcpyHtoDAsync);
    ORIME_IMPORT(cuMemcpyDtoHAsync);
    ORIME_IMPORT(cuModuleLoadData);
    ORIME_IMPORT(cuModuleGetFunction);
    ORIME_IMPORT(cuLaunchKernel);
    ORIME_IMPORT(cuGraphInstantiateWithFlags);
    ORIME_IMPORT(cuGraphLaunch);
    ORIME_IMPORT(cuGraphDestroy);
    ORIME_IMPORT(cuGraphExecDestroy);
};

/// Throws device_error if there is no driver.
const driver_api& api();

/// Throws device_error, which says that `action` failed and why.
void check(CUresult result, std::string_view action);

} // namespace orime::detail::cuda
