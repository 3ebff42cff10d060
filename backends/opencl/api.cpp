#include "backends/opencl/api.hpp"

#include "core/support/out_of_memory.hpp"

#include <boost/algorithm/string/predicate.hpp>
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
    if (result == CL_SUCCESS) return;
    const std::string message = fmt::format("OpenCL failed to {}: {} (error {})", action, reason(result), result);
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY || result == CL_OUT_OF_RESOURCES)
        throw out_of_memory(message);
    throw device_error(message);
}

std::string device_text(cl_device_id device, cl_device_info which) {
    std::size_t size = 0;
    check(api().clGetDeviceInfo(device, which, 0, nullptr, &size), "describe a device");
    std::string text(size, '\0');
    check(api().clGetDeviceInfo(device, which, size, text.data(), nullptr), "describe a device");
    return text.substr(0, text.find('\0'));
}

runtime runtime_of(cl_device_id device) {
    constexpr cl_device_info compute_capability_major_nv = 0x4000;
    if (has_extension(device, "cl_nv_compiler_options") && has_extension(device, "cl_nv_device_attribute_query") &&
        device_info<cl_uint>(device, compute_capability_major_nv) >= 7)
        return runtime::nvidia;
    // AMD's drivers end their version in (HSA1.1,LC) or (PAL,LC) if their compiler is LLVM's.
    const std::string driver = device_text(device, CL_DRIVER_VERSION);
    if (has_extension(device, "cl_amd_device_attribute_query") && driver.ends_with(",LC)")) return runtime::rocm;
    const std::string names = device_text(device, CL_DEVICE_VERSION) + driver;
    return boost::icontains(names, "pocl") ? runtime::pocl : runtime::other;
}

std::int64_t most_lanes_of(cl_device_id device) {
    // ROCm answers the standard query with the size that it prefers.
    constexpr cl_device_info max_work_group_size_amd = 0x4031;
    const cl_device_info which =
        runtime_of(device) == runtime::rocm ? max_work_group_size_amd : CL_DEVICE_MAX_WORK_GROUP_SIZE;
    return static_cast<std::int64_t>(device_info<std::size_t>(device, which));
}

} // namespace orime::detail::opencl
