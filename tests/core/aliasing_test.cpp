// Several names for one element: references, arguments that overlap, and indices that meet.
#include "core/runtime/cpu/native_choice.hpp"
#include "table.hpp"

#include <array>

using namespace core_test;

namespace {

/// Runs kernel(i, a, k, zero) over 200 items that own four elements each, where k[i] is 4 * i.
template <class Kernel>
void check_order(Kernel kernel) {
    integers expected = counting(800);
    integers x = expected;
    integers first(200);
    for (size_t i = 0; i < first.size(); ++i) first[i] = static_cast<int64_t>(4 * i);
    for (int64_t i = 0; i < 200; ++i) kernel(i, expected.data(), first.data(), int64_t{0});
    orime::loop(200).with(x, first, int64_t{0}).run(kernel);
    CHECK_SAME(x, expected);
}

/// Whether a kernel of two arrays loses `omp simd`.
template <class Kernel>
bool runs_in_order(Kernel, bool aliased) {
    using namespace orime::detail;
    using form = array_adapter<double, 1>;
    const kernel_code& code = loop_kernel<Kernel, index_space<1, false>, form, form>::code;
    return !choose_native_variants(traced_kernel(code), aliased).why_scalar.empty();
}

} // namespace

TEST_CASE("auto copies and auto& aliases, as in C++") {
    // On a pointer, this is plain C++.
    constexpr auto apply = [](auto i, auto a, auto amount, auto& put) {
        auto k = 2 * i;
        auto old = a[k];
        auto& alias = a[k];
        const auto& watcher = a[k];
        a[k] = -1;
        put(old), put(alias), put(watcher);
        old = 5;
        ++k;
        alias += 100;
        put(old), put(watcher), put(a[k]);

        std::swap(a[k], a[k - 1]);
        put(a[k]), put(alias), put(std::exchange(a[k], old)), put(a[k]++);

        auto copy = old;
        auto& same = old;
        same *= 3;
        put(copy), put(old), put(copy = old = a[k]);
        std::array pair = {a[k], copy};
        a[k] = 0;
        pair[1] += pair[0];
        put(pair[1]), put(copy);

        amount += i; // Each iteration starts from the argument.
        put(amount);
    };
    integers expected = counting(600);
    integers x = expected;
    table results(300, [&](size_t i, table& put) { apply(static_cast<int64_t>(i), expected.data(), int64_t{9}, put); });
    orime::loop(300).with(results.cells(), x, int64_t{9}).run([](auto i, auto cells, auto a, auto& amount) {
        column put(i, cells);
        decltype(apply){}(i, a, amount, put);
        amount = 0;
        a[2 * i] += amount;
    });
    results.check();
    CHECK_SAME(x, expected);
}

TEST_CASE("one array passed twice is one array") {
    constexpr auto kernel = [](auto i, auto a, auto b, auto seen) {
        const auto before = b[i];
        a[i] = before + 1;
        seen[i] = b[i] - before;
    };
    integers seen(500);
    integers x(500);
    integers y(500);
    orime::array<int64_t> owned(500);
    orime::loop(500).with(x, y, seen).run(kernel);
    CHECK_SAME(seen, integers(500, 0));
    orime::loop(500).with(x, x, seen).run(kernel);
    CHECK_SAME(seen, integers(500, 1));
    CHECK_SAME(x, integers(500, 2));
    orime::loop(500).with(owned, y, seen).run(kernel);
    CHECK_SAME(seen, integers(500, 0));
    orime::loop(500).with(owned, owned, seen).run(kernel);
    CHECK_SAME(seen, integers(500, 1));
    {
        const orime::data_region region(orime::copy(x));
        orime::loop(500).with(x, std::span(x), seen).run(kernel);
    }
    CHECK_SAME(seen, integers(500, 1));
    CHECK_SAME(x, integers(500, 3));
}

TEST_CASE("accesses keep their order where two indices meet only at run time") {
    check_order([](auto i, auto a, auto, auto zero) {
        a[4 * i] = 1;
        a[4 * i + zero] += 10;
        a[4 * i + 1] = 2, a[4 * i + 2] = 3, a[4 * i + 3] = 4;
    });
    check_order([](auto i, auto a, auto k, auto) {
        const auto before = a[4 * i];
        a[k[i] + 1] = -before;
        a[4 * i + 2] = a[4 * i + 1] + a[4 * i + 3];
    });
}

TEST_CASE("common patterns of access stay vectorised") {
    constexpr auto stencil = [](auto i, auto x, auto y) { y[i] = x[i - 1] + x[i + 1], y[i] *= x[i]; };
    constexpr auto interleaved = [](auto i, auto x, auto y) { y[2 * i] += x[2 * i], y[2 * i + 1] += x[2 * i + 1]; };
    constexpr auto planes = [](auto i, auto x, auto y) { y[i] += x[i], y[i + x.size()] += x[i], y[i] += 1; };
    CHECK_FALSE(runs_in_order(stencil, false));
    CHECK_FALSE(runs_in_order(interleaved, false));
    CHECK(runs_in_order(interleaved, true));
    CHECK_FALSE(runs_in_order(planes, false));
    CHECK_FALSE(runs_in_order(copy_element, true));
}

TEST_CASE("with g++, a local array keeps a kernel from vectors only if its subscripts differ between items") {
    constexpr auto fixed = [](auto i, auto x, auto y) {
        auto own = orime::local_array<double, 2, 2>(i);
        own(0, 1) = x[i], own(1, 0) = x[i + 1];
        y[i] = own(0, 1) * own(1, 0);
    };
    constexpr auto varying = [](auto i, auto x, auto y) {
        auto own = orime::local_array<double, 2>(i);
        own[i % 2] = x[i];
        y[i] = own[0];
    };
    CHECK(runs_in_order(fixed, false) == orime::detail::compiled_by_clang);
    CHECK(runs_in_order(varying, false));
}
