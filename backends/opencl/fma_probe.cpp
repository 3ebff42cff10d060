#include "backends/opencl/fma_probe.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>
#include <memory>

namespace orime::detail::opencl {
namespace {

template <class Object>
std::unique_ptr<Object, cl_int (*)(Object*)> owned(Object* handle, cl_int (*release)(Object*), const cl_int& status) {
    check(status, "try its fma");
    return {handle, release};
}

template <class T>
bool rounds_once(cl_context context, cl_device_id device, cl_program program) {
    // The square of 1 + e is 1 + 2e + e², and only a fused operation keeps the last term.
    constexpr T e = std::numeric_limits<T>::epsilon();
    std::array<T, 3> numbers{1 + e, 1 + e, -(1 + 2 * e)};

    const loader_api& cl = api();
    cl_int status = CL_SUCCESS;
    const auto queue = owned(cl.clCreateCommandQueue(context, device, 0, &status), cl.clReleaseCommandQueue, status);
    const auto kernel = owned(cl.clCreateKernel(program, "orime_fma_probe", &status), cl.clReleaseKernel, status);
    const auto buffer = owned(cl.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers.data(), &status),
                              cl.clReleaseMemObject, status);
    cl_mem argument = buffer.get();
    const std::size_t one = 1;
    check(cl.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &argument), "try its fma");
    check(cl.clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr, nullptr),
          "try its fma");
    check(cl.clEnqueueReadBuffer(queue.get(), argument, CL_TRUE, 0, sizeof(T), numbers.data(), 0, nullptr, nullptr),
          "try its fma");
    return numbers[0] == e * e;
}

} // namespace

std::string fma_probe_source(number_type type) {
    const bool is_double = type == number_type::f64;
    return fmt::format("#pragma OPENCL FP_CONTRACT OFF\n{}"
                       "__kernel void orime_fma_probe(__global {}* x) {{ x[0] = fma(x[0], x[1], x[2]); }}\n",
                       is_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                       is_double ? "double" : "float");
}

bool passes_fma_probe(cl_context context, cl_device_id device, cl_program program, number_type type) {
    return type == number_type::f64 ? rounds_once<double>(context, device, program)
                                    : rounds_once<float>(context, device, program);
}

} // namespace orime::detail::opencl
