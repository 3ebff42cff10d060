// A finite-volume solver on a square grid, which sweeps along x and then along y. The gas flows freely out at the
// edges.
#pragma once

#include "euler.hpp"

#include <orime/orime.hpp>

namespace flow {

ORIME_RECORD(gas, density, momentum_x, momentum_y, energy);

class solver {
public:
    /// The grid has n x n cells in the unit square, and `initial` gives the gas at (x, y).
    solver(int n, gas (*initial)(double, double), const orime::device& device = {})
        : n_(n), device_(device), cells_(orime::shape(n + 2 * ghosts, n + 2 * ghosts)),
          fluxes_(orime::shape(n + 2 * ghosts, n + 2 * ghosts)) {
        for (int j = 0; j < n; ++j)
            for (int i = 0; i < n; ++i) cells_(j + ghosts, i + ghosts) = initial((i + 0.5) / n, (j + 0.5) / n);
    }

    /// Takes the longest stable step up to `longest`, and returns its length.
    double step(double longest) {
        const double fastest =
            inside().named("fastest_wave").max([&](int j, int i) { return fastest_wave(cells_(j, i)); }).get();
        const double dt = std::min(longest, courant_number / (n_ * fastest));
        sweep<true>(dt * n_);
        sweep<false>(dt * n_);
        return dt;
    }

    void run_for(double time) {
        while (time > 0) time -= step(time);
    }

    /// Returns the cells without their ghosts, as view(row, column).
    [[nodiscard]] auto cells() const { return orime::subview(cells_, interior(0), interior(0)); }

private:
    [[nodiscard]] auto interior(int more) const -> decltype(orime::range(0, 0)) {
        return orime::range(ghosts, ghosts + n_ + more);
    }
    [[nodiscard]] auto inside(int more_rows = 0, int more_columns = 0) const
        -> decltype(orime::loop(interior(0), interior(0))) {
        return orime::loop(interior(more_rows), interior(more_columns)).on(device_);
    }

    template <bool AlongX>
    void sweep(double ratio) {
        constexpr int di = AlongX ? 1 : 0, dj = 1 - di;
        orime::loop(ghosts, interior(0)).on(device_).named("ghosts").run([&](int ghost, int line) {
            const auto at = [&](int k) -> gas& { return AlongX ? cells_(line, k) : cells_(k, line); };
            at(ghost) = at(ghosts);
            at(ghosts + n_ + ghost) = at(ghosts + n_ - 1);
        });
        inside(dj, di).named("fluxes").run([&](int j, int i) {
            fluxes_(j, i) = face_flux<AlongX>(cells_(j - 2 * dj, i - 2 * di), cells_(j - dj, i - di), cells_(j, i),
                                              cells_(j + dj, i + di), ratio);
        });
        inside().named("update").run(
            [&](int j, int i) { cells_(j, i) = cells_(j, i) + ratio * (fluxes_(j, i) - fluxes_(j + dj, i + di)); });
    }

    int n_;
    orime::device device_;
    orime::array<gas, orime::automatic, 2> cells_;
    orime::array<gas, orime::automatic, 2> fluxes_; ///< Each is through the face before its cell.
};

} // namespace flow
