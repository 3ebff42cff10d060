// functions_benchmark DEVICE...: times each elementary function beside its version in orime::fast, for maths.py.
#include "../harness/program.hpp"
#include "../harness/timing.hpp"

#include <orime/orime.hpp>

namespace maths {
namespace {

using namespace harness;

template <class Function, class T>
contender applying(const orime::device& device, const orime::array<T>& operands, orime::array<T>& results) {
    const auto kernel = [](auto i, auto x, auto result) {
        if constexpr (std::invocable<Function, T>)
            result[i] = Function{}(x[i]);
        else
            result[i] = Function{}(x[i], x[i + 1]);
    };
    const auto launch = [&, kernel] { orime::loop(results.size()).on(device).with(operands, results).run(kernel); };
    return {repeated(launch, orime::wait), {}};
}

/// Prints nanoseconds for each result, with operands between low and high.
template <class T, class Own, class Fast>
void time_function(const orime::device& device, std::string_view name, double low, double high) {
    const std::int64_t count = is_gpu(device) ? 1 << 24 : 1 << 16;
    orime::array<T> operands(count + 1), results(count);
    orime::loop(count + 1).on(device).with(operands, low, high).run([](auto i, auto x, auto from, auto to) {
        x[i] = from + (to - from) * orime::uniform<double>(1, i, 0);
    });
    const std::vector<double> best =
        best_times({applying<Own>(device, operands, results), applying<Fast>(device, operands, results)}, 10);
    const std::string type = std::same_as<T, float> ? "float" : "double";
    print(device, name, type, best[0] * 1e6 / static_cast<double>(count));
    print(device, name, "fast " + type, best[1] * 1e6 / static_cast<double>(count));
}

void time_device(row_runner& runner) {
    const auto time = [&]<class Own, class Fast>(std::string_view name, Own, Fast, double low, double high) {
        runner.attempt(name, [&] {
            time_function<float, Own, Fast>(runner.device(), name, low, high);
            time_function<double, Own, Fast>(runner.device(), name, low, high);
        });
    };
    time("exp", orime::exp, orime::fast::exp, -20, 20);
    time("exp2", orime::exp2, orime::fast::exp2, -20, 20);
    time("expm1", orime::expm1, orime::fast::expm1, -5, 5);
    time("log", orime::log, orime::fast::log, 0.01, 100);
    time("log2", orime::log2, orime::fast::log2, 0.01, 100);
    time("log10", orime::log10, orime::fast::log10, 0.01, 100);
    time("log1p", orime::log1p, orime::fast::log1p, -0.5, 5);
    time("pow", orime::pow, orime::fast::pow, 0.01, 10);
    time("sin", orime::sin, orime::fast::sin, -10, 10);
    time("cos", orime::cos, orime::fast::cos, -10, 10);
    time("tan", orime::tan, orime::fast::tan, -10, 10);
    time("asin", orime::asin, orime::fast::asin, -1, 1);
    time("acos", orime::acos, orime::fast::acos, -1, 1);
    time("atan", orime::atan, orime::fast::atan, -5, 5);
    time("atan2", orime::atan2, orime::fast::atan2, -5, 5);
    time("sinh", orime::sinh, orime::fast::sinh, -5, 5);
    time("cosh", orime::cosh, orime::fast::cosh, -5, 5);
    time("tanh", orime::tanh, orime::fast::tanh, -5, 5);
    time("erf", orime::erf, orime::fast::erf, -3, 3);
    time("erfc", orime::erfc, orime::fast::erfc, -3, 6);
    time("cbrt", orime::cbrt, orime::fast::cbrt, -100, 100);
    time("hypot", orime::hypot, orime::fast::hypot, -100, 100);
    time("rsqrt", orime::rsqrt, orime::fast::rsqrt, 0.01, 100);
}

} // namespace
} // namespace maths

int main(int argc, char** argv) { return harness::on_each_device(argc, argv, maths::time_device); }
