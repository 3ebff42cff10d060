// Loads the ICD loader's functions at run time. Only OpenCL 1.2 is used.
#pragma once

#include "backends/common/shared_library.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdint>
#include <string_view>

namespace orime::detail::opencl {

#define ORIME_IMPORT(name) decltype(&::name) name = library.function(#name)

struct loader_api {
    shared_library library{{"libOpenCL.so.1"}, "install the package ocl-icd-libopencl1 and an OpenCL driver"};

    ORIME_IMPORT(clGetPlatformIDs);
    ORIME_IMPORT(clGetDeviceIDs);
    ORIME_IMPORT(clGetDeviceInfo);
    ORIME_IMPORT(clCreateContext);
    ORIME_IMPORT(clCreateCommandQueue);
    ORIME_IMPORT(clReleaseCommandQueue);
    ORIME_IMPORT(clCreateBuffer);
    ORIME_IMPORT(clGetMemObjectInfo);
    ORIME_IMPORT(clReleaseMemObject);
    ORIME_IMPORT(clEnqueueFillBuffer);
    ORIME_IMPORT(clEnqueueWriteBuffer);
    ORIME_IMPORT(clEnqueueReadBuffer);
    ORIME_IMPORT(clCreateProgramWithSource);
    ORIME_IMPORT(clCreateProgramWithBinary);
    ORIME_IMPORT(clBuildProgram);
    ORIME_IMPORT(clGetProgramInfo);
    ORIME_IMPORT(clGetProgramBuildInfo);
    ORIME_IMPORT(clReleaseProgram);
    ORIME_IMPORT(clCreateKernel);
    ORIME_IMPORT(clReleaseKernel);
    ORIME_IMPORT(clSetKernelArg);
    ORIME_IMPORT(clEnqueueNDRangeKernel);
    ORIME_IMPORT(clEnqueueMapBuffer);
    ORIME_IMPORT(clEnqueueUnmapMemObject);
    ORIME_IMPORT(clEnqueueMarkerWithWaitList);
    ORIME_IMPORT(clEnqueueBarrierWithWaitList);
    ORIME_IMPORT(clWaitForEvents);
    ORIME_IMPORT(clGetEventProfilingInfo);
    ORIME_IMPORT(clReleaseEvent);
    ORIME_IMPORT(clFlush);
    ORIME_IMPORT(clFinish);
};

/// Throws device_error if there is no loader.
const loader_api& api();

/// Throws device_error, which says that `action` failed and why.
void check(cl_int result, std::string_view action);

template <class T>
T device_info(cl_device_id device, cl_device_info which) {
    T value{};
    check(api().clGetDeviceInfo(device, which, sizeof value, &value, nullptr), "describe a device");
    return value;
}

std::string device_text(cl_device_id device, cl_device_info which);

inline bool has_extension(cl_device_id device, std::string_view name) {
    return device_text(device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

/// Names the implementations that Orime treats apart. NVIDIA's counts from Volta, whose PTX has the fences it uses.
enum class runtime { nvidia, rocm, pocl, other };

runtime runtime_of(cl_device_id device);
/// Returns the most lanes in a group, for a kernel that declares its size.
std::int64_t most_lanes_of(cl_device_id device);

} // namespace orime::detail::opencl
