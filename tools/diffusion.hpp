// The entries of the generated matrices, on a grid of side x side x side points. The matrix must have its size.
#pragma once

#include <orime/csr.hpp>

namespace orime::command {

/// A point is linked to those around it that are at most this many steps away along the axes: 1 or 3.
template <int MaxSteps>
void fill_stencil(csr_matrix& matrix, std::int32_t side);

/// Linked nodes share a full block of Unknowns x Unknowns entries: 1 or 3.
template <int Unknowns>
void fill_mesh(csr_matrix& matrix, std::int32_t side);

} // namespace orime::command
