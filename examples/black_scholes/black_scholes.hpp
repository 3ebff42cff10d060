// The prices of European calls and puts, by the formula of Black and Scholes.
#pragma once

#include <orime/orime.hpp>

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
template <class Index>
auto random_option(const Index& i) {
    const auto between = [&](int draw, double low, double high) {
        return low + (high - low) * orime::uniform<double>(1973, i, draw);
    };
    return option<decltype(between(0, 0, 0))>{between(0, 5, 30), between(1, 1, 100), between(2, 0.25, 10)};
}

// Without the attribute, clang++ would call these two rather than vectorise them.
template <class T>
[[gnu::always_inline]] inline T normal_below(const T& d) {
    return 0.5 * orime::erfc(d * (-std::numbers::sqrt2 / 2));
}

template <class T>
[[gnu::always_inline]] inline prices<T> price(const option<T>& given) {
    const T spread = volatility * orime::sqrt(given.years);
    const T d1 = (orime::log(given.spot / given.strike) + (rate + volatility * volatility / 2) * given.years) / spread;
    const T discounted = given.strike * orime::exp(-rate * given.years);
    const T call = given.spot * normal_below(d1) - discounted * normal_below(d1 - spread);
    return {call, call - given.spot + discounted};
}

/// Random options and their prices, which stay on one device.
struct book {
    orime::device device;
    orime::array<double> spots, strikes, years, calls, puts;

    book(std::int64_t count, const orime::device& where)
        : device(where), spots(count), strikes(count), years(count), calls(count), puts(count) {
        orime::loop(count).on(device).with(spots, strikes, years).run([](auto i, auto spot, auto strike, auto term) {
            const auto drawn = random_option(i);
            spot[i] = drawn.spot;
            strike[i] = drawn.strike;
            term[i] = drawn.years;
        });
    }

    void price_all() {
        const auto each = orime::loop(spots.size()).named("black_scholes").on(device);
        each.with(spots, strikes, years, calls, puts)
            .run([](auto i, auto spot, auto strike, auto term, auto call, auto put) {
                const auto found = price<decltype(+spot[i])>({spot[i], strike[i], term[i]});
                call[i] = found.call;
                put[i] = found.put;
            });
    }
};

} // namespace black_scholes
