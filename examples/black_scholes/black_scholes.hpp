// The prices of European calls and puts, by the formula of Black and Scholes.
#pragma once

#include <orime/orime.hpp>

#include <cmath>
#include <numbers>

namespace black_scholes {

inline constexpr double rate = 0.02;
inline constexpr double volatility = 0.3;

template <class T>
struct option {
    T spot, strike, years;
};

template <class T>
struct prices {
    T call, put;
};

/// The same for an index on every device, and on the host.
inline option<double> random_option(std::int64_t i) {
    const auto between = [&](int draw, double low, double high) {
        return low + (high - low) * orime::uniform<double>(1973, i, draw);
    };
    return {between(0, 5, 30), between(1, 1, 100), between(2, 0.25, 10)};
}

inline double normal_below(double d) { return 0.5 * std::erfc(d * (-std::numbers::sqrt2 / 2)); }

/// In a kernel, std::log and the like are Orime's functions, which give the same bits on every device.
inline prices<double> price(const option<double>& given) {
    const double spread = volatility * std::sqrt(given.years);
    const double d1 =
        (std::log(given.spot / given.strike) + (rate + volatility * volatility / 2) * given.years) / spread;
    const double discounted = given.strike * std::exp(-rate * given.years);
    const double call = given.spot * normal_below(d1) - discounted * normal_below(d1 - spread);
    return {call, call - given.spot + discounted};
}

/// Random options and their prices, which stay on one device.
struct book {
    orime::device device;
    orime::array<double> spots, strikes, years, calls, puts;

    book(std::int64_t count, const orime::device& where)
        : device(where), spots(count), strikes(count), years(count), calls(count), puts(count) {
        orime::loop(count).on(device).run([this](std::int64_t i) {
            const option<double> drawn = random_option(i);
            spots[i] = drawn.spot;
            strikes[i] = drawn.strike;
            years[i] = drawn.years;
        });
    }

    void price_all() {
        orime::loop(spots.size()).named("black_scholes").on(device).run([this](std::int64_t i) {
            const prices<double> found = price({spots[i], strikes[i], years[i]});
            calls[i] = found.call;
            puts[i] = found.put;
        });
    }
};

} // namespace black_scholes
