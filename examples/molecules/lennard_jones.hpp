// Atoms with the Lennard-Jones potential in a periodic cube, in reduced units. Nothing here knows of Orime.
#pragma once

#include <array>
#include <cmath>
#include <random>
#include <vector>

namespace molecules {

inline constexpr double density = 0.8442;
inline constexpr double cutoff = 2.5;
/// Cells are wider than the cutoff by this, so their lists hold until some atom has gone half as far.
inline constexpr double skin = 0.3;
inline constexpr double dt = 0.005;

struct atom {
    double x, y, z;
    double vx, vy, vz;
    double fx, fy, fz;
    int cell;
};

struct box {
    double side;
    int cells = static_cast<int>(side / (cutoff + skin)); ///< Each edge has this many, which must be at least three.

    /// Moves the atom into the box, and notes its cell.
    void place(atom& own) const {
        const auto wrap = [&](double& coordinate) {
            coordinate -= side * std::floor(coordinate / side);
            return std::min(static_cast<int>(coordinate / side * cells), cells - 1);
        };
        const int i = wrap(own.x), j = wrap(own.y), k = wrap(own.z);
        own.cell = (k * cells + j) * cells + i;
    }

    /// Sets the force on atom i, and returns its half of the potential energy. The atoms are sorted by cell, and those
    /// of cell c are from start[c] to start[c + 1].
    template <class Atoms, class Starts>
    double find_force(Atoms& atoms, const Starts& start, int i) const {
        const double x = atoms[i].x, y = atoms[i].y, z = atoms[i].z;
        const int cell = atoms[i].cell;
        double fx = 0, fy = 0, fz = 0, energy = 0;
        for (int near = 0; near < 27; ++near) {
            // A neighbour beyond an edge is the image of a cell at the opposite edge.
            const auto wrap = [&](int index, double coordinate) {
                const int turn = index < 0 ? 1 : index >= cells ? -1 : 0;
                return std::pair(index + turn * cells, coordinate + turn * side);
            };
            const auto [ci, own_x] = wrap(cell % cells + near % 3 - 1, x);
            const auto [cj, own_y] = wrap(cell / cells % cells + near / 3 % 3 - 1, y);
            const auto [ck, own_z] = wrap(cell / cells / cells + near / 9 - 1, z);
            const int other = (ck * cells + cj) * cells + ci;
            for (int j = start[other]; j < start[other + 1]; ++j) {
                const double dx = own_x - atoms[j].x, dy = own_y - atoms[j].y, dz = own_z - atoms[j].z;
                const double squared = dx * dx + dy * dy + dz * dz;
                if (squared >= cutoff * cutoff || j == i) continue;
                const double inverse = 1 / squared, sixth = inverse * inverse * inverse;
                const double push = 48 * sixth * (sixth - 0.5) * inverse;
                fx += push * dx;
                fy += push * dy;
                fz += push * dz;
                energy += 2 * sixth * (sixth - 1);
            }
        }
        atoms[i].fx = fx;
        atoms[i].fy = fy;
        atoms[i].fz = fz;
        return energy;
    }
};

inline double squared_speed(const atom& own) { return own.vx * own.vx + own.vy * own.vy + own.vz * own.vz; }

/// A step of velocity Verlet is a kick, a drift, new forces, and another kick.
inline void kick(atom& own) {
    own.vx += dt / 2 * own.fx;
    own.vy += dt / 2 * own.fy;
    own.vz += dt / 2 * own.fz;
}
inline void drift(atom& own) {
    own.x += dt * own.vx;
    own.y += dt * own.vy;
    own.z += dt * own.vz;
}

inline box box_for(int unit_cells) { return {unit_cells * std::cbrt(4 / density)}; }

/// Returns a face-centred cubic crystal with this many unit cells along each edge. It is hot enough to melt.
inline std::vector<atom> hot_crystal(int unit_cells) {
    const double spacing = box_for(unit_cells).side / unit_cells / 2;
    std::mt19937 random(1);
    const auto velocity = [&] { return std::sqrt(3 * 3.0) * (static_cast<double>(random()) / 0x1p31 - 1); };
    std::vector<atom> atoms;
    for (int k = 0; k < 2 * unit_cells; ++k)
        for (int j = 0; j < 2 * unit_cells; ++j)
            for (int i = (j + k) % 2; i < 2 * unit_cells; i += 2)
                atoms.push_back({(i + 0.5) * spacing, (j + 0.5) * spacing, (k + 0.5) * spacing, velocity(), velocity(),
                                 velocity(), 0, 0, 0, 0});
    return atoms;
}

} // namespace molecules
