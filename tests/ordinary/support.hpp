// Compares an ordinary kernel with the same lambda in a plain loop.
#pragma once

#include "tests/core/support.hpp"
#include "tests/ordinary/other_file.hpp"

// Kernels index containers with int, as users' loops do.
#pragma GCC diagnostic ignored "-Wsign-conversion"

namespace ordinary_test {

using namespace core_test;

/// It is no multiple of a vector's or a group's width.
inline constexpr int n = 203;

/// Returns the first difference between what `function` returns in a kernel and on the host, or an empty string.
template <class Function>
std::string difference_from_host(const Function& function) {
    using result = decltype(function(0));
    std::vector<result> found(n);
    orime::loop(n).run([&](int i) { found[i] = function(i); });
    std::vector<result> expected(n);
    for (int i = 0; i < n; ++i) expected[i] = function(i);
    return difference(found, expected);
}

/// Returns whether the kernel changes `data` as a plain loop does, and changes it at all.
template <class Data, class Kernel>
bool changes_as_on_host(Data& data, const Kernel& kernel, int count = n) {
    const std::vector before(std::begin(data), std::end(data));
    for (int i = 0; i < count; ++i) kernel(i);
    const std::vector expected(std::begin(data), std::end(data));
    std::ranges::copy(before, std::begin(data));
    orime::loop(count).run(kernel);
    return expected != before && std::ranges::equal(data, expected);
}

#define CHECK_AS_ON_HOST(...) CHECK(ordinary_test::difference_from_host(__VA_ARGS__) == "")

struct particle {
    double x = 0;
    float v[3] = {};
    std::uint8_t kind = 0;
    bool is_alive = true;
    int id = 0;

    [[nodiscard]] double energy() const { return 0.5 * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) + x; }
    void push(double dt) { x += dt * v[id % 3]; }
    friend bool operator==(const particle&, const particle&) = default;
};

inline std::vector<particle> some_particles() {
    std::vector<particle> all(n);
    for (int i = 0; i < n; ++i)
        all[i] = {0.25 * i, {1.5F, static_cast<float>(i), -2}, static_cast<std::uint8_t>(i % 5), i % 7 != 0, i};
    return all;
}

} // namespace ordinary_test
