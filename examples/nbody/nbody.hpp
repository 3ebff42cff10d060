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
        return orime::select(
            i < bodies.size(), [&] { return orime::load(bodies[i]); }, vector{});
    };
    auto own = orime::shared<vector, tile>(gang);
    auto others = orime::shared<vector, tile>(gang);
    auto x = orime::per_lane(gang, 0.0F), y = orime::per_lane(gang, 0.0F), z = orime::per_lane(gang, 0.0F);
    gang.each([&](auto lane) { own[lane] = body_at(first_own + lane); });

    for (auto first : orime::range(0, bodies.size(), tile)) {
        gang.each([&](auto lane) { others[lane] = body_at(first + lane); });
        // `each` is innermost, since it is a CPU's vector loop. It only reads the tile, so a GPU gets no barrier here.
        for (auto k : orime::range(0, gang.size())) {
            const auto other = orime::load(others[k]);
            gang.each([&](auto lane) {
                const auto d = other - own[lane];
                const auto squared = orime::fma(d.x, d.x, orime::fma(d.y, d.y, orime::fma(d.z, d.z, softening)));
                const auto pull = other.w / (squared * orime::sqrt(squared));
                x[lane] = orime::fma(pull, d.x, x[lane]);
                y[lane] = orime::fma(pull, d.y, y[lane]);
                z[lane] = orime::fma(pull, d.z, z[lane]);
            });
        }
    }
    gang.each([&](auto lane) {
        orime::when(first_own + lane < bodies.size(), [&] {
            auto result = accelerations[first_own + lane];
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
