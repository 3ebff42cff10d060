// example_black_scholes [OPTIONS [DEVICE...]]: prices the same options on each device, and gets the same bits.
#include "black_scholes.hpp"

#include <charconv>
#include <chrono>
#include <cmath>
#include <iostream>
#include <set>

using namespace black_scholes;

/// In long double, and with the put from its own formula.
prices<long double> reference_prices(const option<double>& given) {
    const long double spot = given.spot, strike = given.strike, years = given.years;
    const auto below = [](long double d) { return std::erfc(-d / std::sqrt(2.0L)) / 2; };
    const long double spread = volatility * std::sqrt(years);
    const long double d1 = (std::log(spot / strike) + rate * years) / spread + spread / 2;
    const long double discounted = strike * std::exp(-rate * years);
    return {spot * below(d1) - discounted * below(d1 - spread), discounted * below(spread - d1) - spot * below(-d1)};
}

double best_milliseconds(book& options) {
    double best = std::numeric_limits<double>::infinity();
    for (int run = 0; run < 4; ++run) { // The first one compiles the kernel.
        const auto start = std::chrono::steady_clock::now();
        options.price_all();
        orime::wait();
        const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
        best = std::min(best, elapsed.count());
    }
    return best;
}

std::uint64_t hash_of_prices(const book& options) {
    const auto mixed = [&](std::int64_t i) {
        return orime::random_bits(i, std::bit_cast<std::uint64_t>(options.calls[i]),
                                  std::bit_cast<std::uint64_t>(options.puts[i]));
    };
    return orime::loop(options.calls.size()).on(options.device).sum(mixed).get();
}

/// Over evenly spaced options, as a fraction of spot plus strike, since a price is a difference of parts of those.
double worst_error(const book& options) {
    const std::int64_t stride = 1 + (std::ssize(options.calls) - 1) / 100'000;
    const std::span<const double> calls = options.calls.read(), puts = options.puts.read();
    long double worst = 0;
    for (std::int64_t i = 0; i < std::ssize(calls); i += stride) {
        const option<double> given = random_option(i);
        const prices<long double> exact = reference_prices(given);
        const auto k = static_cast<std::size_t>(i);
        for (const long double error : {calls[k] - exact.call, puts[k] - exact.put}) {
            if (std::isnan(error)) return std::numeric_limits<double>::infinity();
            worst = std::max(worst, std::abs(error) / (given.spot + given.strike));
        }
    }
    return static_cast<double>(worst);
}

bool agree(std::int64_t count, const std::vector<orime::device>& devices) {
    constexpr double tolerance = 1e-15;
    std::set<std::uint64_t> hashes;
    bool accurate = true;
    for (const orime::device& device : devices) {
        book options(count, device);
        const double milliseconds = best_milliseconds(options);
        const std::uint64_t hash = hash_of_prices(options);
        const double error = worst_error(options);
        std::cout << device.name() << ": " << count << " options in " << milliseconds << " ms, worst error " << error
                  << ", hash " << std::hex << hash << std::dec << '\n';
        hashes.insert(hash);
        accurate &= error < tolerance;
    }
    std::cout << (hashes.size() == 1 ? "All devices agree" : "The devices DISAGREE") << ", and the error is "
              << (accurate ? "below " : "NOT below ") << tolerance << '\n';
    return accurate && hashes.size() == 1;
}

int main(int argc, char** argv) try {
    const std::string_view text = argc > 1 ? argv[1] : "10000";
    std::int64_t count = 0;
    if (std::from_chars(text.begin(), text.end(), count).ptr != text.end() || count < 1) {
        std::cerr << "usage: example_black_scholes [OPTIONS [DEVICE...]], where OPTIONS is a count such as 1000000\n";
        return 2;
    }
    std::vector<orime::device> devices(argv + std::min(argc, 2), argv + argc);
    if (devices.empty()) {
        devices = orime::devices();
        std::erase_if(devices, [](const orime::device& device) { return !device.properties().has_doubles; });
    }
    return agree(count, devices) ? 0 : 1;
} catch (const orime::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
