// The example's formula with the platform's own maths, and the peers that run it.
#pragma once

#include "../harness/contender.hpp"
#include "../harness/inputs.hpp"

#include <numeric>
#include <vector>

namespace maths {

using namespace harness;

constexpr double rate = 0.02;
constexpr double volatility = 0.3;

ON_ANY_DEVICE static inline void price(double spot, double strike, double years, double& call, double& put) {
    const double spread = volatility * sqrt(years);
    const double d1 = (log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread;
    const double discounted = strike * exp(-rate * years);
    const double worth = spot * (0.5 * erfc(d1 * -M_SQRT1_2)) - discounted * (0.5 * erfc((d1 - spread) * -M_SQRT1_2));
    call = worth;
    put = worth - spot + discounted;
}

struct options {
    std::vector<double> spots, strikes, years;
};

/// The peers round differently from Orime, so only the sum of the prices is compared.
static inline fingerprint total_of(const double* calls, const double* puts, std::size_t count) {
    return {0, std::accumulate(calls, calls + count, 0.0) + 2 * std::accumulate(puts, puts + count, 0.0)};
}

contender plain_openmp(const options& given);
contender fast_math_openmp(const options& given);
contender plain_cuda(const options& given);

} // namespace maths
