// Black-Scholes in plain OpenMP. Two files compile this with different flags, so it is local to each.
#pragma once

#include "../harness/placed_memory.hpp"
#include "peers.hpp"

namespace maths {

static inline contender openmp_peer(const options& given) {
    const std::size_t count = given.spots.size();
    const std::vector<double> zeros(count);
    const auto spots = placed(given.spots), strikes = placed(given.strikes);
    const auto years = placed(given.years), calls = placed(zeros), puts = placed(zeros);
    const auto run = [=](int launches) {
        const double *spot = spots.get(), *strike = strikes.get(), *term = years.get();
        double *call = calls.get(), *put = puts.get();
        for (; launches > 0; --launches) {
#pragma omp parallel for simd
            for (std::size_t i = 0; i < count; ++i) price(spot[i], strike[i], term[i], call[i], put[i]);
        }
    };
    return {run, [=] { return total_of(calls.get(), puts.get(), count); }};
}

} // namespace maths
