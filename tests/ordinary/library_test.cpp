// Views and algorithms with ordinary kernels, and with structs that ORIME_RECORD has not listed.
#include "support.hpp"

using namespace ordinary_test;

namespace {

double weighted_sum(const auto& row) {
    double sum = 0;
    for (int k = 0; k < std::ssize(row); ++k) sum += (k + 1) * row[k];
    return sum;
}

} // namespace

TEST_CASE("a function takes a view that a kernel has made, or captured") {
    const reals numbers = counting<double>(3 * n);
    const orime::array<double, orime::order<1, 0>, 2> m(orime::shaped(numbers, n, 3));
    const auto tail = orime::subview(m, orime::range(1, n), 2);
    reals found(n - 1);
    orime::loop(n - 1).run([&](int i) { found[i] = weighted_sum(orime::subview(m, i, orime::all)) - tail[i]; });
    reals expected(n - 1);
    for (int i = 0; i < n - 1; ++i)
        expected[i] = weighted_sum(std::span(numbers).subspan(3 * i, 3)) - numbers[3 * i + 5];
    CHECK_SAME(found, expected);
}

TEST_CASE("any struct is sorted, selected, counted and resized") {
    std::vector<particle> expected = some_particles();
    orime::array particles(expected);
    int period = 3;
    const auto phase_of = [&](const particle& one) { return one.id % period; };
    orime::sort(particles, phase_of);
    std::ranges::stable_sort(expected, {}, phase_of);
    CHECK(particles.to_vector() == expected);

    std::vector<int> counts(2);
    CHECK(orime::histogram(particles, counts, phase_of).get() == 136);
    CHECK(counts == std::vector{68, 68});

    particles.resize(orime::copy_if(particles, particles, [](const particle& one) { return one.is_alive; }));
    std::erase_if(expected, [](const particle& one) { return !one.is_alive; });
    CHECK(particles.to_vector() == expected);
}

TEST_CASE("a pointer needs no known size if the launch cannot follow it") {
    std::vector<int> y(n);
    const std::vector<int> elsewhere(1);
    const int* unknown = elsewhere.data();
    int mode = 1;
    const auto kernel = [&](int i) {
        if (mode == 1)
            y[i] = i;
        else if (mode == 0)
            y[i] = unknown[i];
        else
            y[i] = 2 * unknown[i + 1];
    };
    CHECK(changes_as_on_host(y, kernel));
    mode = 2;
    orime::loop(0).run(kernel);
    CHECK_ERROR(input_error, "unknown size", orime::loop(n).run(kernel));
}

TEST_CASE("an error names a member that only another file uses") {
    reals memory(n);
    const remote far{n, memory.data()};
    CHECK_ERROR(input_error, "\"far.values\"", orime::loop(n).run([&](int i) { far.clear(i); }));
}

TEST_CASE("each iteration has its own copy of what is firstprivate") {
    const reals x = counting<double>(n);
    reals y(n);
    double total = 5;
    int k = -1;
    const auto sum = orime::loop(n).sum(orime::firstprivate([&, total, k](int i) mutable {
        for (k = 0; k < i % 3; ++k) total += x[i];
        y[i] = total;
        return k;
    }));
    reals expected(n);
    int expected_sum = 0;
    for (int i = 0; i < n; ++i) {
        expected[i] = 5 + i % 3 * x[i];
        expected_sum += i % 3;
    }
    CHECK_SAME(y, expected);
    CHECK(sum.get() == expected_sum);
    CHECK((total == 5 && k == -1));
}
