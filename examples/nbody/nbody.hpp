// The gravity of every body on every other. A gang brings the bodies into shared memory, a tile at a time.
#pragma once

#include <orime/orime.hpp>

namespace nbody {

/// A position, with the mass in w; or a velocity or an acceleration, where w is unused.
using vector = orime::vec4<float>;
using vectors = orime::array<vector, orime::aos>;

inline constexpr int tile = 256;
/// Added to each squared distance, so that a body's pull on itself is 0 and needs no test.
inline constexpr float softening = 0.01F;

inline constexpr auto attract = [](auto gang, auto first_own, auto bodies, auto accelerations) {
    // Beyond the last body come ones without mass.
    const auto body_at = [&](auto i) {
        return orime::select(i < bodies.size(), [&] { return orime::load(bodies[i]); }, vector{});
    };
    const auto zeros = [&] { return orime::per_lane(gang, 0.0F); };
    auto others = orime::shared<vector, tile>(gang);
    auto own_x = zeros(), own_y = zeros(), own_z = zeros(), x = zeros(), y = zeros(), z = zeros();
    gang.each([&](auto lane) {
        const auto own = body_at(first_own + lane);
        own_x[lane] = own.x;
        own_y[lane] = own.y;
        own_z[lane] = own.z;
    });
    const auto add_pull = [&](auto lane, const auto& other) {
        const auto dx = other.x - own_x[lane], dy = other.y - own_y[lane], dz = other.z - own_z[lane];
        const auto squared = orime::fma(dx, dx, orime::fma(dy, dy, orime::fma(dz, dz, softening)));
        const auto pull = other.w / (squared * orime::sqrt(squared));
        x[lane] = orime::fma(pull, dx, x[lane]);
        y[lane] = orime::fma(pull, dy, y[lane]);
        z[lane] = orime::fma(pull, dz, z[lane]);
    };

    for (auto first : orime::range(0, bodies.size(), tile)) {
        gang.each([&](auto lane) { others[lane] = body_at(first + lane); });
        // `each` is innermost, since it is a CPU's vector loop. It only reads the tile, so a GPU gets no barrier here.
        // Two bodies at a time halve a CPU's loads and stores of the sums.
        for (auto k : orime::range(0, gang.size(), 2)) {
            const auto one = orime::load(others[k]), next = orime::load(others[k + 1]);
            gang.each([&](auto lane) {
                add_pull(lane, one);
                add_pull(lane, next);
            });
        }
    }
    gang.each([&](auto lane) {
        orime::when(first_own + lane < bodies.size(), [&] {
            auto& result = accelerations[first_own + lane];
            result.x = x[lane];
            result.y = y[lane];
            result.z = z[lane];
        });
    });
};

inline void find_accelerations(const vectors& bodies, vectors& accelerations, const orime::device& device) {
    orime::loop(orime::range(0, bodies.size(), tile))
        .gangs<tile>()
        .named("attract")
        .on(device)
        .with(bodies, accelerations)
        .run(attract);
}

} // namespace nbody
