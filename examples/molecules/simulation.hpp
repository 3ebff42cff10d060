// Molecular dynamics with cell lists. The one type Layout decides how the atoms are stored, and no kernel depends on
// it.
#pragma once

#include "lennard_jones.hpp"

#include <orime/orime.hpp>

namespace molecules {

ORIME_RECORD(atom, x, y, z, vx, vy, vz, fx, fy, fz, cell);

template <class Layout>
class simulation {
public:
    explicit simulation(int unit_cells, const orime::device& device = {})
        : device_(device), box_(box_for(unit_cells)), atoms_(hot_crystal(unit_cells)),
          start_(box_.cells * box_.cells * box_.cells + 1) {
        if (box_.cells < 3) throw std::invalid_argument("the box needs at least 6 unit cells along each edge");
        make_lists();
        find_forces();
    }

    void step() {
        const orime::scalar<double> fastest = each_atom("move").max([&](int i) {
            kick(atoms_[i]);
            drift(atoms_[i]);
            return squared_speed(atoms_[i]);
        });
        travelled_ += dt * std::sqrt(fastest.get());
        if (2 * travelled_ > skin) make_lists();
        find_forces();
        each_atom("kick").run([&](int i) { kick(atoms_[i]); });
    }

    /// These two are for each atom.
    [[nodiscard]] double potential_energy() const { return potential_.get() / static_cast<double>(atoms_.size()); }
    [[nodiscard]] double kinetic_energy() const {
        return each_atom("kinetic").sum([&](int i) { return squared_speed(atoms_[i]) / 2; }).get() /
               static_cast<double>(atoms_.size());
    }
    [[nodiscard]] std::span<const atom> atoms() const { return atoms_.read(); }

private:
    [[nodiscard]] auto each_atom(const char* name) const { return orime::loop(atoms_.size()).on(device_).named(name); }

    /// The sort is stable, so every device adds an atom's forces in the same order.
    void make_lists() {
        const auto cell_of = [](const atom& own) { return own.cell; };
        each_atom("place").run([&](int i) { box_.place(atoms_[i]); });
        orime::sort(atoms_, cell_of, device_);
        // Each atom counts for the cell after its own, so the running sums are where the cells start.
        orime::histogram(atoms_, start_, [](const atom& own) { return own.cell + 1; }, device_);
        orime::inclusive_scan(start_, start_, device_);
        travelled_ = 0;
    }

    void find_forces() {
        potential_ = each_atom("forces").sum([&](int i) { return box_.find_force(atoms_, start_, i); });
    }

    orime::device device_;
    box box_;
    orime::array<atom, Layout> atoms_;
    orime::array<int> start_;
    orime::scalar<double> potential_;
    double travelled_ = 0; ///< No atom has gone farther since the lists were made.
};

} // namespace molecules
