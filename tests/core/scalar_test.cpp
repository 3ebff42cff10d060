// Scalars stay on the device, and compute there as numbers do on the host.
#include "support.hpp"

#include <functional>

using namespace core_test;

namespace {

/// A scalar that the device holds. Arithmetic on scalars that no device has seen runs on the host.
orime::scalar<double> on_device(double value) { return total(reals{value}); }

void apply_operators(const auto& x, const auto& y, const auto& n, const auto& put) {
    put(x + y), put(x - y), put(x * y), put(x / y), put(-x), put(1 / x), put(x * 0.1F), put(n / 2), put(n * x);
    put(x < y), put(x <= y), put(x > y), put(x >= y), put(x == y), put(x != y), put(!n);
    put(n % 5), put(n << 3), put(n >> 1), put(n & 6), put(n | 8), put(n ^ 3), put(~n);
    put((x < y) && n), put((x < y) || (n > 0));
}

} // namespace

TEST_CASE("scalar operators give the types and bits of C++") {
    using result = std::pair<uint64_t, size_t>;
    for (const auto& [x, y] : {std::pair{-7.3, 0.1}, {13.0, 13.0}, {0.25, -0.0}}) {
        std::vector<result> expected;
        apply_operators(x, y + 0.0, static_cast<int>(x), // A sum turns -0.0 into 0.0.
                        [&](auto value) { expected.emplace_back(bits_of(value), sizeof value); });

        // A graph makes one kernel of a chain of scalar arithmetic, which saves many compilations.
        std::vector<std::function<result()>> readers;
        reals inputs = {x, y};
        const orime::data_region region(orime::copyin(inputs));
        orime::record([&] {
            const auto a = total(std::span(inputs).first(1));
            const auto b = total(std::span(inputs).last(1));
            apply_operators(a, b, orime::cast<int>(a), [&](const auto& value) {
                readers.emplace_back([kept = std::make_shared<std::remove_cvref_t<decltype(value)>>(value)] {
                    return result(bits_of(kept->get()), sizeof kept->get());
                });
            });
        }).run();
        REQUIRE(readers.size() == expected.size());
        for (size_t k = 0; k < readers.size(); ++k) {
            CAPTURE(k);
            CHECK(readers[k]() == expected[k]);
        }
    }
}

TEST_CASE("scalars compute without any device having seen them") {
    orime::scalar<int> n;
    CHECK(n.get() == 0);
    n = 7;
    n *= 2.5;
    n -= 2, n <<= 2, n %= 7, n |= 8;
    CHECK(n.get() == 12);
    CHECK(orime::sqrt(n + 4).get() == 4.0);
    CHECK(orime::select(n > 3, n, 0.5).get() == 12.0);
    CHECK(orime::clamp(orime::abs(-n), 0, 9).get() == 9);
    const orime::scalar<bool> either = (n > 3) | (n < 0);
    CHECK(either.get());
}

TEST_CASE("a scalar reaches the next loop without passing through the host") {
    orime::array<double> x(reals{1, 2, 5});
    add(x, 0.0);
    traffic meter;
    const auto mean = total(x) / 3;
    orime::loop(3).with(x, mean).run(add_number);
    CHECK(meter.moved() == "0 in, 0 out");
    CHECK(mean.get() == 8.0 / 3);
    CHECK(mean.get() == 8.0 / 3);
    CHECK(meter.moved() == traffic::unless_shared(0, 8));
    CHECK_SAME(x.to_vector(), {1 + 8.0 / 3, 2 + 8.0 / 3, 5 + 8.0 / 3});
}

TEST_CASE("assigning a scalar copies its value, and never rebinds") {
    orime::scalar<double> a = on_device(1.0);
    orime::scalar<double> b = a;
    orime::scalar<double> c;
    c = a;
    a += a;
    CHECK_SAME((reals{a.get(), b.get(), c.get()}), {2, 1, 1});
    orime::swap(a, b);
    CHECK_SAME((reals{a.get(), b.get()}), {1, 2});
    std::swap(a, b);
    CHECK_SAME((reals{a.get(), b.get()}), {2, 1});

    reals x = {0.0};
    const auto kept = orime::loop(1).with(x, a);
    a = on_device(40.0);
    kept.run(add_number);
    a = 2.0;
    kept.run(add_number);
    CHECK(x[0] == 42.0);
}

TEST_CASE("a kernel's change to a scalar parameter stays in its iteration") {
    const orime::scalar<double> start = on_device(0.5);
    reals x(300);
    orime::loop(300).with(x, start).run([](auto i, auto out, auto& value) { out[i] = value += 1; });
    CHECK_SAME(x, reals(300, 1.5));
    CHECK(start.get() == 0.5);
}

TEST_CASE("the result of argmin can be copied, and be a later loop's argument") {
    std::vector<float> x = {3, 1, 2, 1};
    orime::scalar<orime::indexed<float>> least;
    least = orime::loop(4).with(x).reduce(orime::op::argmin, element);
    orime::loop(4).with(x, least).run(
        [](auto i, auto a, auto found) { a[i] = orime::select(i == found.index, -1.0F, a[i] - found.value); });
    CHECK_SAME(x, {2, -1, 1, 0});
}

TEST_CASE("assignment from floating point saturates as a cast does") {
    orime::scalar<int> n;
    n = on_device(1e30);
    CHECK(n.get() == INT32_MAX);
    n = on_device(not_a_number);
    CHECK(n.get() == 0);
    n += on_device(-1e30);
    CHECK(n.get() == INT32_MIN);
}
