#include "backends/opencl/api.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail::opencl {
namespace {

std::string_view reason(cl_int result) {
    switch (result) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the device is out of resources, or a kernel has faulted";
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_INVALID_BUFFER_SIZE: return "that is more than the device allows in one buffer";
    case CL_INVALID_WORK_GROUP_SIZE: return "the device cannot run this kernel in groups of so many lanes";
    default: return "the driver refused";
    }
}

} // namespace

const loader_api& api() {
    static const loader_api& loaded = *new loader_api; // It is never destroyed: static arrays need it at exit.
    return loaded;
}

void check(cl_int result, std::string_view action) {
    if (result != CL_SUCCESS)
        throw device_error(fmt::format("OpenCL failed to {}: {} (error {})", action, reason(result), result));
}

std::string device_text(cl_device_id device, cl_device_info which) {
    std::size_t size = 0;
    check(api().clGetDeviceInfo(device, which, 0, nullptr, &size), "describe a device");
    std::string text(size, '\0');
    check(api().clGetDeviceInfo(device, which, size, text.data(), nullptr), "describe a device");
    return text.substr(0, text.find('\0'));
}

} // namespace orime::detail::opencl
