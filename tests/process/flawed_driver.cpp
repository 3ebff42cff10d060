// Makes the real OpenCL driver look like a GPU with the flaw that the argument names, and prints what Orime then does.
#include "backends/opencl/api.hpp"

#include <orime/orime.hpp>

#include <cstdio>
#include <limits>
#include <string>
#include <vector>

namespace {

using orime::detail::opencl::loader_api;

std::string_view flaw;
decltype(loader_api::clGetDeviceInfo) real_device_info;
decltype(loader_api::clCreateProgramWithSource) real_create_program;
int programs_from_source = 0;

cl_int flawed_device_info(cl_device_id device, cl_device_info which, std::size_t room, void* value, std::size_t* size) {
    const cl_int result = real_device_info(device, which, room, value, size);
    if (which == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    if (which == CL_DEVICE_COMPILER_AVAILABLE && flaw == "no-compiler") *static_cast<cl_bool*>(value) = CL_FALSE;
    if (which == CL_DEVICE_MAX_WORK_GROUP_SIZE && flaw == "small-groups") *static_cast<std::size_t*>(value) = 64;
    if (which == CL_DEVICE_SINGLE_FP_CONFIG) {
        auto& offered = *static_cast<cl_device_fp_config*>(value);
        if (flaw == "no-denormals") offered &= ~cl_device_fp_config{CL_FP_DENORM};
        if (flaw == "rough-division") offered &= ~cl_device_fp_config{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT};
    }
    return result;
}

/// Orime gives a program as one string, which ends in a null character.
cl_program flawed_create_program(cl_context context, cl_uint /*count*/, const char** strings,
                                 const std::size_t* /*lengths*/, cl_int* status) {
    ++programs_from_source;
    std::string source = strings[0];
    if (flaw == "unfused-doubles" && source.find("cl_khr_fp64 : enable") != std::string::npos)
        source.insert(source.find("__kernel"), "#undef fma\n#define fma(a, b, c) ((a) * (b) + (c))\n");
    const char* text = source.c_str();
    return real_create_program(context, 1, &text, nullptr, status);
}

template <class T, class Kernel>
void try_kernel(const char* name, Kernel kernel) try {
    constexpr T e = std::numeric_limits<T>::epsilon();
    std::vector<T> x{1 + e};
    orime::loop(1).on(orime::device("opencl")).with(x, 1 - e).run(kernel);
    std::printf("%s %a\n", name, static_cast<double>(x[0]));
} catch (const orime::device_error& refusal) {
    std::printf("%s %s\n", name, refusal.what());
}

} // namespace

int main(int argc, char** argv) {
    flaw = argc > 1 ? argv[1] : "";
    auto& driver = const_cast<loader_api&>(orime::detail::opencl::api());
    real_device_info = std::exchange(driver.clGetDeviceInfo, flawed_device_info);
    real_create_program = std::exchange(driver.clCreateProgramWithSource, flawed_create_program);

    std::printf("limitation %s\n", orime::device("opencl").limitation().c_str());
    try {
        std::printf("default %s\n", orime::device().name().c_str());
    } catch (const orime::device_error&) {
        std::puts("default none");
    }
    if (flaw != "unfused-doubles" && flaw != "none") return 0;

    const auto fused = [](auto i, auto x, auto y) { x[i] = orime::fma(x[i], y, -1.0F); };
    try_kernel<double>("sum", [](auto i, auto x, auto y) { x[i] += y; });
    std::printf("compiled-for-sum %d\n", programs_from_source);
    try_kernel<float>("float", fused);
    try_kernel<double>("double", fused);
    std::printf("compiled %d\n", programs_from_source);
}
