// The gravity of every body on every other. A gang brings the bodies into shared memory, a tile at a time.
#pragma once

#include <orime/orime.hpp>

#include <cmath>

namespace nbody {

/// A position, with the mass in w; or a velocity or an acceleration, where w is unused.
using vector = orime::vec4<float>;
using vectors = orime::array<vector, orime::aos>;

inline constexpr int tile = 256;
/// Added to each squared distance, so that a body's pull on itself is 0 and needs no test.
inline constexpr float softening = 0.01F;

inline void add_pull(vector& sum, const vector& own, const vector& other) {
    const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
    const float squared = std::fma(dx, dx, std::fma(dy, dy, std::fma(dz, dz, softening)));
    const float pull = other.w / (squared * std::sqrt(squared));
    sum.x = std::fma(pull, dx, sum.x);
    sum.y = std::fma(pull, dy, sum.y);
    sum.z = std::fma(pull, dz, sum.z);
}

inline void find_accelerations(const vectors& bodies, vectors& accelerations, const orime::device& device) {
    const std::int64_t n = bodies.size();
    // Beyond the last body come ones without mass.
    const auto body_at = [&](std::int64_t i) { return i < n ? bodies[i] : vector{}; };
    const auto tiles = orime::loop(orime::range(0, n, tile)).gangs<tile>().on(device);
    tiles.named("attract").run([&](orime::gang gang, std::int64_t first_own) {
        auto others = orime::shared<vector, tile>(gang);
        auto own = orime::per_lane(gang, vector{});
        auto sum = orime::per_lane(gang, vector{});
        gang.each([&](int lane) { own[lane] = body_at(first_own + lane); });
        for (std::int64_t first = 0; first < n; first += tile) {
            gang.each([&](int lane) { others[lane] = body_at(first + lane); });
            // `each` is innermost, since it is a CPU's vector loop. It only reads the tile, so a GPU gets no barrier
            // here. Two bodies at a time halve a CPU's loads and stores of the sums.
            for (int k = 0; k < tile; k += 2) {
                const vector one = others[k], next = others[k + 1];
                gang.each([&](int lane) {
                    add_pull(sum[lane], own[lane], one);
                    add_pull(sum[lane], own[lane], next);
                });
            }
        }
        gang.each([&](int lane) {
            if (first_own + lane < n) accelerations[first_own + lane] = sum[lane];
        });
    });
}

} // namespace nbody
