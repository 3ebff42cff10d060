// The V-cycle, in floats. Each level's matrix is scaled to a unit diagonal, so neither its smoother nor the range of a
// float depends on the sizes in A.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"
#include "solvers/multigrid/node_window.hpp"

#include <cmath>
#include <deque>

namespace orime::detail {

struct cycle_level {
    cycle_level(const block_shape& given, node_window held)
        : shape(given), nodes(std::move(held)), b(given.rows()), x(given.rows()), r(given.rows()), y(given.rows()) {}

    block_shape shape;
    node_window nodes;
    block_matrix<float> a;
    float radius = 1;        ///< It is near the largest eigenvalue of `a`.
    float drift = HUGE_VALF; ///< Updates have moved `a` at most so far since Lanczos's method last gave the radius.
    /// These lead to and from the next level. On a coarsest level that is small, they are the factors of its inverse,
    /// and it has no `a`.
    block_matrix<float> restriction, prolongation;
    array<float> b, x, r, y;
    node_window restricted, prolongated; ///< These are the columns of the two.
    array<float> restricted_r, prolongated_x;
};

struct v_cycle {
    /// Launches the loops that set x of a level from its b.
    void launch(std::size_t depth = 0);

    device_kind style;
    std::deque<cycle_level> levels = {};
};

} // namespace orime::detail
