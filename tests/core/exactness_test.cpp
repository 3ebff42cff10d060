// A kernel whose bits a device or a host thread cannot promise is refused.
#include "support.hpp"

#include "backends/common/capabilities.hpp"

#include <cfenv>
#include <thread>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace {

using namespace core_test;
using orime::detail::opcode, orime::detail::parameter_kind;
using orime::detail::optional_types, orime::detail::number_type;
namespace ir = orime::detail::ir;

/// The message with which such a device refuses a kernel of one statement, or nothing.
std::string refusal(const optional_types& offered, opcode op, number_type type, ir::function code = {}) {
    code.statements.push_back({op, type});
    try {
        orime::detail::require_types({"step", 256, code}, offered, "Tiny GPU");
    } catch (const orime::device_error& reason) {
        return reason.what();
    }
    return "";
}

TEST_CASE("a device refuses the kernels that need what it lacks, and no others" * doctest::test_suite("files")) {
    const std::string no_doubles =
        "the kernel step needs doubles, which Tiny GPU lacks; use float or orime::double_float";
    const ir::function takes_double{.parameters = {{parameter_kind::number, number_type::f64}}, .statements = {}};
    CHECK(refusal({.doubles = false}, opcode::constant, number_type::f64).starts_with(no_doubles));
    CHECK(refusal({.doubles = false}, opcode::add, number_type::i32, takes_double).starts_with(no_doubles));
    CHECK(refusal({.doubles = false}, opcode::fma, number_type::f32) == "");
    CHECK(
        refusal({.long_atomics = false}, opcode::atomic, number_type::i64).ends_with("atomics, which Tiny GPU lacks"));
    CHECK(refusal({.long_atomics = false}, opcode::atomic, number_type::i32) == "");
    CHECK(refusal({.long_integers = false}, opcode::add, number_type::i64).starts_with("the kernel step needs 64-bit"));
}

TEST_CASE("a kernel that only moves floats does not compute in them" * doctest::test_suite("files")) {
    ir::function code{.parameters = {}, .statements = {{opcode::load, number_type::f32}}};
    CHECK_FALSE(orime::detail::computes_in(code, number_type::f32));
    code.statements.push_back({opcode::less, number_type::boolean, {0, 0, orime::detail::no_value}});
    CHECK(orime::detail::computes_in(code, number_type::f32));
    CHECK_FALSE(orime::detail::computes_in(code, number_type::f64));
}

TEST_CASE("a thread that rounds in another way, or flushes denormals, can start no loop or graph") {
    orime::array<double> x(4);
    const orime::scalar<bool> never = false;
    const orime::graph step = orime::record([&] { add(x, 1); });
    const auto check_refused = [&](const char* cause) {
        CHECK_ERROR(device_error, cause, add(x, 1));
        CHECK_ERROR(device_error, cause, step.run());
        CHECK_ERROR(device_error, cause, step.run_until(never, 2));
        std::fesetenv(FE_DFL_ENV);
    };
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(mode);
        check_refused("does not round to nearest");
    }
#if defined(__SSE2__)
    constexpr unsigned reads_denormals_as_zero = 0x40;
    for (const unsigned mode : {unsigned{_MM_FLUSH_ZERO_ON}, reads_denormals_as_zero}) {
        _mm_setcsr(_mm_getcsr() | mode);
        check_refused("flushes denormals");
    }
#endif
    step.run();
    CHECK_SAME(x.to_vector(), reals(4, 1));
}

TEST_CASE("OpenMP's other threads round to nearest, whatever they inherited") {
    if (!shares_host_memory()) return;
    // A new thread gets a new team, whose members start in the mode that it has when it first copies something large.
    std::thread([] {
        reals x(1 << 20, 1.0);
        std::fesetround(FE_UPWARD);
        orime::data_region region(orime::copy(x));
        std::fesetround(FE_TONEAREST);
        add(x, 0x1p-60);
        const orime::graph again = orime::record([&] { add(x, 0x1p-60); });
        again.run();
        region.close();
        CHECK_SAME(x, reals(x.size(), 1.0));
    }).join();
}

} // namespace

TEST_CASE("a negated fma keeps the sign of its zero") {
    const reals x(100, 3.0);
    const auto check = [&](auto kernel) {
        reals y(x.size());
        orime::loop(x.size()).with(x, 2.0, -6.0, y).run(kernel);
        CHECK_SAME(y, reals(x.size(), -0.0));
    };
    check([](auto i, auto a, auto b, auto c, auto out) { out[i] = -orime::fma(a[i], b, c); });
    check([](auto i, auto a, auto b, auto c, auto out) { out[i] = orime::fma(a[i], b, c) * -1; });
    check([](auto i, auto a, auto b, auto c, auto out) { out[i] = -orime::fma(a[i] * b + c, b, -0.0); });
    check([](auto i, auto a, auto b, auto c, auto out) { out[i] = -orime::exp(a[i] * b * c * 99); });
    check([](auto i, auto a, auto b, auto c, auto out) { out[i] = -orime::log(a[i] * b + c + 1); });
}
