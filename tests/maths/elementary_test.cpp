// The elementary functions: the same bits on the device as outside a kernel, and the values that C gives.
#include "../core/support.hpp"
#include "functions.hpp"

#include "core/ir/checked_trace.hpp"
#include "core/ir/passes.hpp"
#include "core/runtime/cpu/compiler_risks.hpp"

#include <fmt/format.h>

using namespace maths_test;

namespace {

namespace wider {
using std::acos, std::asin, std::atan, std::atan2, std::cbrt, std::cos, std::cosh, std::erf, std::erfc, std::exp,
    std::exp2, std::expm1, std::hypot, std::log, std::log10, std::log1p, std::log2, std::pow, std::sin, std::sinh,
    std::tan, std::tanh;
long double rsqrt(long double x) { return 1 / std::sqrt(x); }
} // namespace wider

long double by_library(std::size_t row, long double x, long double y) {
#define BY_LIBRARY(which, count, ...)                                                                                  \
    if (functions[row].name == #which) return wider::which(OPERANDS_##count(x, y));
    EACH_FUNCTION(BY_LIBRARY)
    throw std::out_of_range("no such function");
}

/// The first result that is_right(row, x, y, result) rejects, in words, or nothing.
template <class T, class Judge>
std::string first_wrong(const operands<T>& given, const std::vector<T>& results, const Judge& is_right) {
    for (std::size_t k = 0; k < given.x.size(); ++k)
        if (!is_right(given.row_of(k), given.x[k], given.y[k], results.at(k)))
            return fmt::format("{}({:a}, {:a}) gave {:a}", functions[given.row_of(k)].name, given.x[k], given.y[k],
                               results[k]);
    return "";
}

using traced_double = orime::detail::kernel_value<double>;

/// Whether g++ 12.2 would have to run Kernel(x, y) without vectors, if its results went to separate arrays.
template <class Kernel>
bool risks_fma_contraction(Kernel /*kernel*/) {
    using namespace orime::detail;
    const auto trace_kernel = [] {
        const traced_double x = value_adapter<double>::traced(), y = value_adapter<double>::traced();
        for (const traced_double& result : Kernel{}(x, y))
            trace::write(trace::element(trace::array_parameter(number_type::f64), id_as<std::int64_t>(0)), result.id());
    };
    return ir::risks_fma_contraction(ir::simplify(ir::trace_once(trace_kernel)), {}, 1);
}

} // namespace

TEST_CASE_TEMPLATE("elementary functions have the host's bits, and C's values", T, float, double) {
    std::vector<T> results;
    for (const operands<T>& given : {special_operands<T>(), random_operands<T>(1501, 1)}) {
        evaluate(given, results);
        CHECK(first_wrong(given, results, [](std::size_t row, T x, T y, T found) {
                  return core_test::bits_of(found) == core_test::bits_of(evaluate_plainly(row, x, y));
              }) == "");
        CHECK(first_wrong(given, results, [](std::size_t row, T x, T y, T found) {
                  return ulps(found, by_library(row, x, y)) <= functions[row].most_ulps;
              }) == "");
    }
}

TEST_CASE_TEMPLATE("fast functions are as near as OpenCL requires", T, float, double) {
    operands<T> given;
    for (std::size_t k = 0; k < 9 * functions.size(); ++k) {
        given.x.push_back(static_cast<T>(k % 9 + 1) / 10);
        given.y.push_back(2 - given.x.back());
    }
    CHECK(first_wrong(given, evaluate_fast(given), [](std::size_t row, T x, T y, T found) {
              return ulps(found, by_library(row, x, y)) <= 16;
          }) == "");
}

TEST_CASE("elementary functions are exact on whole powers and roots") {
    double power = 1;
    for (int n = 0; n <= 22; ++n, power *= 10) {
        CHECK(orime::pow(10, n) == power);
        CHECK(orime::log10(power) == n);
        CHECK(orime::cbrt(-n * n * n) == -n);
        CHECK(orime::hypot(3 * n, 4 * n) == 5 * n);
    }
    for (int n = -1074; n < 1024; n += 3) {
        CHECK(orime::exp2(n) == std::ldexp(1.0, n));
        CHECK(orime::log2(std::ldexp(1.0, n)) == n);
    }
    CHECK(orime::pow(-3.0F, 15.0F) == -14348907.0F);
}

TEST_CASE("elementary functions take the types of <cmath>, and scalars") {
    static_assert(std::same_as<decltype(orime::pow(2.0F, 2.0F)), float>);
    static_assert(std::same_as<decltype(orime::pow(2.0F, 2)), double>);
    static_assert(std::same_as<decltype(orime::fast::atan2(2.0F, 2.0)), double>);
    static_assert(!std::invocable<decltype(orime::exp), double, double> &&
                  !std::invocable<decltype(orime::pow), float>);
    const orime::scalar<float> angle = orime::loop(1).with(1e30F).sum([](auto /*i*/, auto x) { return x; });
    CHECK(orime::sin(angle).get() == orime::sin(1e30F));
    CHECK(orime::fast::hypot(angle, 0).get() == doctest::Approx(1e30));
}

TEST_CASE("elementary functions of floats need no doubles, and no signed integers") {
    using namespace orime::detail;
    const ir::function code = ir::trace_once([] {
        const auto x = value_adapter<float>::traced();
#define CALL(name, count, ...) orime::name(OPERANDS_##count(x, x));
        EACH_FUNCTION(CALL)
    });
    CHECK(code.size() > 1000);
    CHECK(std::ranges::none_of(code.statements, [](const ir::statement& next) {
        const bool computes = next.op != opcode::constant && !ir::opens_body(next.op);
        return next.type == number_type::f64 || (computes && ir::is_signed(next.type));
    }));
}

TEST_CASE("elementary functions do not make a kernel invite fusion") {
    using namespace orime::detail;
    const ir::function all_into_one_array = ir::trace_once([] {
        const traced_double x = value_adapter<double>::traced(), y = value_adapter<double>::traced();
        const value_id place = trace::element(trace::array_parameter(number_type::f64), id_as<std::int64_t>(0));
#define STORE(name, count, ...) trace::write(place, (orime::name(OPERANDS_##count(x, y)) - y).id());
        EACH_FUNCTION(STORE)
    });
    CHECK(!ir::risks_fma_contraction(ir::simplify(all_into_one_array), {}, 1));
    CHECK(!ir::negates_fma(ir::simplify(all_into_one_array)));
    CHECK(!risks_fma_contraction([](const traced_double& x, const traced_double& y) {
        const traced_double sin = orime::sin(x * y - 1), cos = orime::cos(x * y - 1);
        return std::array{cos * x - sin * y, sin * x + cos * y};
    }));

    constexpr auto keeps_both = [](const traced_double& x, traced_double first, traced_double second) {
        traced_double a = x, b = x;
        orime::when(x > 0, [&] { a = first, b = second; });
        return std::array{a, b};
    };
    using pair = decltype(keeps_both);
    CHECK(!risks_fma_contraction([](auto x, auto y) { return pair{}(x, x * x + orime::erfc(y), x * y + y); }));
    CHECK(risks_fma_contraction([](auto x, auto y) { return pair{}(x, x * x - orime::erfc(y), x * y + y); }));
    CHECK(risks_fma_contraction([](auto x, auto y) { return pair{}(x, x * x + y * -2.0, x * y + y); }));
    CHECK(risks_fma_contraction([](auto x, auto y) { return pair{}(x, x * x + -y, x * y + y); }));
}
