// Makes the real OpenCL driver look like a GPU with the flaw that the argument names, and prints what Orime then does.
#include "backends/common/hard_operands.hpp"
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
decltype(loader_api::clBuildProgram) real_build_program;
int programs_from_source = 0;
int emulations = 0;

cl_int flawed_device_info(cl_device_id device, cl_device_info which, std::size_t room, void* value, std::size_t* size) {
    const cl_int result = real_device_info(device, which, room, value, size);
    if (which == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    if (which == CL_DEVICE_COMPILER_AVAILABLE && flaw == "no-compiler") *static_cast<cl_bool*>(value) = CL_FALSE;
    if (which == CL_DEVICE_MAX_WORK_GROUP_SIZE && flaw == "small-groups") *static_cast<std::size_t*>(value) = 64;
    if (which == CL_DEVICE_SINGLE_FP_CONFIG && flaw == "modest") *static_cast<cl_device_fp_config*>(value) = 0;
    return result;
}

/// Orime gives a program as one string, which ends in a null character.
cl_program flawed_create_program(cl_context context, cl_uint /*count*/, const char** strings,
                                 const std::size_t* /*lengths*/, cl_int* status) {
    ++programs_from_source;
    std::string source = strings[0];
    const std::size_t kernel = source.find("__kernel");
    const std::size_t division = source.find("a / b", kernel);
    if (flaw == "inexact" && division != std::string::npos) source.replace(division, 5, "a * (1 / b)");
    if (flaw == "inexact")
        source.insert(kernel, "#undef fma\n#define fma(a, b, c) ((a) * (b) + (c))\n"
                              "#undef sqrt\n#define sqrt(a) pow(a, (a) * 0 + 0.5f)\n");
    if (flaw == "contracts") source.insert(kernel, "#pragma OPENCL FP_CONTRACT ON\n");
    for (const char* operation : {"divide_", "fma_", "sqrt_"})
        emulations +=
            source.find(std::string("orime_") + operation, source.find("__kernel")) != std::string::npos ? 1 : 0;
    const char* text = source.c_str();
    return real_create_program(context, 1, &text, nullptr, status);
}

cl_int flawed_build_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                            void (*notify)(cl_program, void*), void* data) {
    static bool has_failed = false;
    if (flaw == "races" && !std::exchange(has_failed, true)) return CL_BUILD_PROGRAM_FAILURE;
    const std::string all = options + std::string(flaw == "no-denormals" ? " -cl-denorms-are-zero" : "");
    return real_build_program(program, count, devices, all.c_str(), notify, data);
}

/// Prints how many results differ from the host's, or why the kernel was refused.
template <class T>
void compare_with_host(const char* name) try {
    const std::vector<std::array<T, 3>> operands = orime::detail::hard_operands<T>(300'000);
    const std::span<const T> flat(operands[0].data(), 3 * operands.size());
    std::vector<T> found(flat.size());
    orime::loop(operands.size()).on(orime::device("opencl")).with(flat, found).run([](auto i, auto x, auto y) {
        y[3 * i] = orime::fma(x[3 * i], x[3 * i + 1], x[3 * i + 2]);
        y[3 * i + 1] = x[3 * i] / x[3 * i + 1];
        y[3 * i + 2] = orime::sqrt(x[3 * i + 2]);
    });
    int wrong = 0;
    for (auto next = found.begin(); const auto& [a, b, c] : operands)
        for (const T exact : {std::fma(a, b, c), a / b, std::sqrt(c)}) {
            const T own = *next++;
            wrong += (std::isnan(exact) ? std::isnan(own) : own == exact && std::signbit(own) == std::signbit(exact))
                         ? 0
                         : 1;
        }
    std::printf("%s %d wrong\n", name, wrong);
} catch (const orime::device_error& refusal) {
    std::printf("%s %s\n", name, refusal.what());
}

} // namespace

int main(int argc, char** argv) {
    flaw = argc > 1 ? argv[1] : "";
    auto& driver = const_cast<loader_api&>(orime::detail::opencl::api());
    real_device_info = std::exchange(driver.clGetDeviceInfo, flawed_device_info);
    real_create_program = std::exchange(driver.clCreateProgramWithSource, flawed_create_program);
    real_build_program = std::exchange(driver.clBuildProgram, flawed_build_program);

    std::printf("limitation %s\n", orime::device("opencl").limitation().c_str());
    try {
        std::printf("default %s\n", orime::device().name().c_str());
    } catch (const orime::device_error&) {
        std::puts("default none");
    }
    if (flaw == "no-compiler" || flaw == "small-groups") return 0;

    std::vector<float> x{std::numeric_limits<float>::denorm_min(), 0};
    orime::loop(1).on(orime::device("opencl")).with(x).run([](auto i, auto y) { y[i + 1] = y[0]; });
    std::printf("moved %a\n", static_cast<double>(x[1]));
    compare_with_host<float>("float");
    compare_with_host<double>("double");
    std::printf("emulations %d\n", emulations);
    std::printf("compiled %d\n", programs_from_source);
}
