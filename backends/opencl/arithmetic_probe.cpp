#include "backends/opencl/arithmetic_probe.hpp"

#include "backends/common/hard_operands.hpp"
#include "backends/opencl/language.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace orime::detail::opencl {
namespace {

constexpr std::size_t probed_operands = 4096;

/// A compiler may treat a constant divisor and a reciprocal root apart, so each has a result of its own.
template <class T>
struct probe_results {
    T product, sum, product_and_sum, fused, quotient, third, root, reciprocal_root;
};

template <class Object>
std::unique_ptr<Object, cl_int (*)(Object*)> owned(Object* handle, cl_int (*release)(Object*), const cl_int& status) {
    check(status, "try its arithmetic");
    return {handle, release};
}

template <class T>
std::vector<probe_results<T>> launch_probe(cl_context context, cl_device_id device, cl_program program,
                                           std::vector<std::array<T, 3>>& operands) {
    std::vector<probe_results<T>> results(operands.size());
    const std::size_t result_bytes = std::span(results).size_bytes();
    const loader_api& cl = api();
    cl_int status = CL_SUCCESS;
    const auto queue = owned(cl.clCreateCommandQueue(context, device, 0, &status), cl.clReleaseCommandQueue, status);
    const auto kernel = owned(cl.clCreateKernel(program, "orime_probe", &status), cl.clReleaseKernel, status);
    const auto in = owned(
        cl.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, std::span(operands).size_bytes(), operands.data(), &status),
        cl.clReleaseMemObject, status);
    const auto out =
        owned(cl.clCreateBuffer(context, 0, result_bytes, nullptr, &status), cl.clReleaseMemObject, status);
    for (cl_uint position = 0; cl_mem argument : {in.get(), out.get()})
        check(cl.clSetKernelArg(kernel.get(), position++, sizeof(cl_mem), &argument), "try its arithmetic");
    check(cl.clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &probed_operands, nullptr, 0, nullptr,
                                    nullptr),
          "try its arithmetic");
    check(cl.clEnqueueReadBuffer(queue.get(), out.get(), CL_TRUE, 0, result_bytes, results.data(), 0, nullptr, nullptr),
          "try its arithmetic");
    return results;
}

template <class T>
float_capabilities probe_in(cl_context context, cl_device_id device, cl_program program) {
    std::vector<std::array<T, 3>> operands = hard_operands<T>(probed_operands);
    const std::vector<probe_results<T>> results = launch_probe(context, device, program, operands);
    const auto same = [](T found, T exact) {
        return std::isnan(exact) ? std::isnan(found) : to_bits(found) == to_bits(exact);
    };
    float_capabilities offered;
    for (std::size_t k = 0; k < operands.size(); ++k) {
        const auto [a, b, c] = operands[k];
        const probe_results<T>& found = results[k];
        const std::array involved{a, b, c, a * b, a + c};
        const auto involves = [&](int kind) {
            return std::ranges::any_of(involved, [&](T x) { return std::fpclassify(x) == kind; });
        };
        bool& basics = involves(FP_SUBNORMAL)                      ? offered.denormals
                       : involves(FP_INFINITE) || involves(FP_NAN) ? offered.infinities_and_nan
                                                                   : offered.rounding_to_nearest;
        basics &= same(found.product, a * b) && same(found.sum, a + c);
        if (same(found.product, a * b) && !involves(FP_SUBNORMAL) && std::isnormal(a * b + c))
            offered.rounding_to_nearest &= same(found.product_and_sum, a * b + c);
        offered.exact.fma &= same(found.fused, std::fma(a, b, c));
        offered.exact.divide &= same(found.quotient, a / b) && same(found.third, a / 3);
        offered.exact.sqrt &= same(found.root, std::sqrt(c));
        if (same(found.root, std::sqrt(c))) offered.exact.divide &= same(found.reciprocal_root, 1 / std::sqrt(c));
    }
    return offered;
}

} // namespace

std::string arithmetic_probe_source(number_type type) {
    return fmt::format(R"(#pragma OPENCL FP_CONTRACT OFF
{1}__kernel void orime_probe(__global const {0}* in, __global {0}* out) {{
    size_t k = get_global_id(0);
    {0} a = in[3 * k], b = in[3 * k + 1], c = in[3 * k + 2];
    out += 8 * k;
    out[0] = a * b, out[1] = a + c, out[2] = a * b + c, out[3] = fma(a, b, c);
    out[4] = a / b, out[5] = a / 3, out[6] = sqrt(c), out[7] = 1 / sqrt(c);
}}
)",
                       type_name(type), type == number_type::f64 ? enable_doubles : "");
}

float_capabilities run_arithmetic_probe(cl_context context, cl_device_id device, cl_program program, number_type type) {
    return type == number_type::f64 ? probe_in<double>(context, device, program)
                                    : probe_in<float>(context, device, program);
}

} // namespace orime::detail::opencl
