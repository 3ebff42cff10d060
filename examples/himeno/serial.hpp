// The same sweeps in plain serial C++, to check Orime's against.
#pragma once

#include "himeno.hpp"

#include <vector>

namespace himeno {

struct serial_result {
    std::vector<float> pressure;
    double residual = 0;
};

/// It reads the host's view of a problem that has not been swept yet.
template <class Layout>
serial_result sweep_serially(const problem<Layout>& start, int sweeps) {
    const auto [ni, nj, nk] = start.size;
    const std::int64_t di = nj * nk, dj = nk, n = ni * di;
    const float *source = start.source.read().data(), *inside = start.inside.read().data();
    const float *all_a = start.a.read().data(), *all_b = start.b.read().data(), *all_c = start.c.read().data();
    serial_result result{start.p.to_vector()};
    for (std::vector<float> next = result.pressure; sweeps-- > 0; result.pressure.swap(next)) {
        result.residual = 0;
        for (std::int64_t i = 1; i < ni - 1; ++i) {
            for (std::int64_t j = 1; j < nj - 1; ++j) {
                for (std::int64_t at = i * di + j * dj + 1; at < i * di + j * dj + nk - 1; ++at) {
                    const float *a = all_a + at, *b = all_b + at, *c = all_c + at, *p = result.pressure.data() + at;
                    float sum = a[0] * p[di] + a[n] * p[dj] + a[2 * n] * p[1];
                    sum += b[0] * (p[di + dj] - p[di - dj] - p[dj - di] + p[-di - dj]);
                    sum += b[n] * (p[dj + 1] - p[1 - dj] - p[dj - 1] + p[-dj - 1]);
                    sum += b[2 * n] * (p[di + 1] - p[1 - di] - p[di - 1] + p[-di - 1]);
                    sum = sum + c[0] * p[-di] + c[n] * p[-dj] + c[2 * n] * p[-1] + source[at];
                    const float change = (sum * a[3 * n] - p[0]) * inside[at];
                    next[static_cast<std::size_t>(at)] = p[0] + omega * change;
                    result.residual += change * change;
                }
            }
        }
    }
    return result;
}

} // namespace himeno
