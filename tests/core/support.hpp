// What the tests of the core share: exact comparisons, errors with their text, and the bytes that moved.
#pragma once

#include <orime/orime.hpp>

#include <doctest/doctest.h>

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

namespace core_test {

using std::int64_t;
using std::size_t;
using std::uint64_t;
using integers = std::vector<int64_t>;
using reals = std::vector<double>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Tells -0.0 from 0.0, but no NaN from another: their payloads are not promised.
template <class T>
uint64_t bits_of(T value) {
    if constexpr (std::floating_point<T>)
        return value != value ? UINT64_MAX : std::bit_cast<uint64_t>(static_cast<double>(value));
    else
        return static_cast<uint64_t>(value);
}

/// Empty if the two have the same bits. Use it as CHECK(difference(a, b) == "").
template <class T>
std::string difference(const std::vector<T>& actual, const std::vector<T>& expected) {
    if (actual.size() != expected.size()) return std::to_string(actual.size()) + " elements";
    for (size_t k = 0; k < actual.size(); ++k)
        if (bits_of(actual[k]) != bits_of(expected[k]))
            return "element " + std::to_string(k) + " is " + std::to_string(actual[k]) + ", not " +
                   std::to_string(expected[k]);
    return "";
}

#define CHECK_SAME(actual, ...) CHECK(core_test::difference(actual, __VA_ARGS__) == "")

/// The statement must throw orime::`type`, and the message must hold `part`.
#define CHECK_ERROR(type, part, ...)                                                                                   \
    CHECK_THROWS_WITH_AS(static_cast<void>(__VA_ARGS__), doctest::Contains(part), orime::type)

template <class T = int64_t>
std::vector<T> counting(size_t count) {
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), T{0});
    return values;
}

/// SplitMix64, which gives the same numbers with every standard library.
class random_numbers {
public:
    explicit random_numbers(uint64_t seed) : state_(seed) {}

    uint64_t bits() {
        uint64_t z = state_ += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }
    int64_t between(int64_t least, int64_t most) {
        return least + static_cast<int64_t>(bits() % static_cast<uint64_t>(most - least + 1));
    }
    /// Both signs and many magnitudes, so that any other order of operations rounds differently.
    reals doubles(size_t count) {
        reals values(count);
        for (double& value : values) {
            value = static_cast<double>(static_cast<int64_t>(bits()));
            value /= static_cast<double>(int64_t{1} << between(42, 62));
        }
        return values;
    }

private:
    uint64_t state_;
};

/// Such a device works in place on arrays, and on the user's memory outside regions.
inline bool shares_host_memory() { return orime::device().name().starts_with("openmp"); }

/// Such a device has no driver.
inline bool runs_on_host() { return shares_host_memory() || orime::device().name().starts_with("check"); }

/// Tells the check device which mistakes a test makes on purpose, to show what a device then holds.
class on_purpose {
public:
    explicit on_purpose(const char* mistakes) { ::setenv("ORIME_CHECK_ALLOW", mistakes, 1); }
    on_purpose(const on_purpose&) = delete;
    on_purpose& operator=(const on_purpose&) = delete;
    ~on_purpose() { ::unsetenv("ORIME_CHECK_ALLOW"); }
};

/// The bytes that the default device has moved.
class traffic {
public:
    /// Since the last call, as in "80 in, 0 out".
    std::string moved() {
        const orime::device_counters before = std::exchange(seen_, orime::device().counters());
        return text(seen_.bytes_to_device - before.bytes_to_device, seen_.bytes_to_host - before.bytes_to_host);
    }
    static std::string text(int64_t in, int64_t out) {
        return std::to_string(in) + " in, " + std::to_string(out) + " out";
    }
    static std::string unless_shared(int64_t in, int64_t out) {
        return shares_host_memory() ? text(0, 0) : text(in, out);
    }

private:
    orime::device_counters seen_ = orime::device().counters();
};

// Shared between files, because each distinct kernel costs a compilation on the device.
inline constexpr auto add_number = [](auto i, auto x, auto amount) { x[i] += amount; };
inline constexpr auto copy_element = [](auto i, auto from, auto to) { to[i] = from[i]; };
inline constexpr auto element = [](auto i, auto x) { return x[i]; };

/// x += amount, in a loop.
template <class Doubles>
void add(Doubles&& x, double amount, const orime::device& where = {}) {
    orime::loop(x.size()).on(where).with(x, amount).run(add_number);
}

template <class Doubles>
orime::scalar<double> total(Doubles&& x) {
    return orime::loop(x.size()).with(x).sum(element);
}

} // namespace core_test
