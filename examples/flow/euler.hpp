// The Euler equations of an ideal gas, and the flux through one face by the MUSCL-Hancock scheme with the HLL solver.
// Nothing here knows of Orime.
#pragma once

#include <algorithm>
#include <cmath>

namespace flow {

inline constexpr double heat_ratio = 1.4;
inline constexpr double courant_number = 0.8;
/// A face's flux depends on this many cells on each side.
inline constexpr int ghosts = 2;

/// Holds the conserved quantities in a unit of volume, or their fluxes.
struct gas {
    double density, momentum_x, momentum_y, energy;
};

inline gas operator+(const gas& a, const gas& b) {
    return {a.density + b.density, a.momentum_x + b.momentum_x, a.momentum_y + b.momentum_y, a.energy + b.energy};
}
inline gas operator*(double factor, const gas& a) {
    return {factor * a.density, factor * a.momentum_x, factor * a.momentum_y, factor * a.energy};
}
inline gas operator-(const gas& a, const gas& b) { return a + -1 * b; }

inline gas from_primitives(double density, double u, double v, double pressure) {
    return {density, density * u, density * v, pressure / (heat_ratio - 1) + density * (u * u + v * v) / 2};
}

inline double pressure(const gas& q) {
    return (heat_ratio - 1) *
           (q.energy - (q.momentum_x * q.momentum_x + q.momentum_y * q.momentum_y) * (1 / q.density) / 2);
}
inline double sound_speed(const gas& q) { return std::sqrt(heat_ratio * pressure(q) * (1 / q.density)); }
inline double fastest_wave(const gas& q) {
    return std::max(std::abs(q.momentum_x), std::abs(q.momentum_y)) * (1 / q.density) + sound_speed(q);
}

template <bool AlongX>
double velocity(const gas& q) {
    return (AlongX ? q.momentum_x : q.momentum_y) * (1 / q.density);
}

template <bool AlongX>
gas flux(const gas& q) {
    const double p = pressure(q), u = velocity<AlongX>(q);
    return u * q + gas{0, AlongX ? p : 0, AlongX ? 0 : p, p * u};
}

inline double minmod(double a, double b) { return std::max(std::min(a, b), std::min(std::max(a, b), 0.0)); }

/// Returns the gas at one face of the middle cell, half a step later. `side` is -1 or 1, and `ratio` is dt / dx.
template <bool AlongX>
gas at_face(const gas& before, const gas& own, const gas& after, double side, double ratio) {
    const gas a = own - before, b = after - own;
    const gas half_slope = 0.5 * gas{minmod(a.density, b.density), minmod(a.momentum_x, b.momentum_x),
                                     minmod(a.momentum_y, b.momentum_y), minmod(a.energy, b.energy)};
    return own + side * half_slope + ratio / 2 * (flux<AlongX>(own - half_slope) - flux<AlongX>(own + half_slope));
}

/// Returns the flux between b and c, of four cells in a row.
template <bool AlongX>
gas face_flux(const gas& a, const gas& b, const gas& c, const gas& d, double ratio) {
    const gas left = at_face<AlongX>(a, b, c, 1, ratio), right = at_face<AlongX>(b, c, d, -1, ratio);
    const double u_left = velocity<AlongX>(left), u_right = velocity<AlongX>(right);
    const double slow = std::min({u_left - sound_speed(left), u_right - sound_speed(right), 0.0});
    const double fast = std::max({u_left + sound_speed(left), u_right + sound_speed(right), 0.0});
    return 1 / (fast - slow) * (fast * flux<AlongX>(left) - slow * flux<AlongX>(right) + slow * fast * (right - left));
}

/// Four shocks meet in the unit square: configuration 3 of Schulz-Rinne, Collins and Glaz (1993).
inline gas four_shocks(double x, double y) {
    if (y > 0.8) return x > 0.8 ? from_primitives(1.5, 0, 0, 1.5) : from_primitives(0.5323, 1.206, 0, 0.3);
    return x > 0.8 ? from_primitives(0.5323, 0, 1.206, 0.3) : from_primitives(0.138, 1.206, 1.206, 0.029);
}

} // namespace flow
