// Some rows of the generated matrices, on a grid of side x side x side points.
#pragma once

#include <orime/csr.hpp>
#include <orime/detail/share.hpp>

namespace orime::command {

enum class wanted { row_start, all };

/// A point is linked to those around it that are at most this many steps away along the axes: 1 or 3.
template <int MaxSteps>
csr_matrix make_stencil(std::int32_t side, detail::index_run rows, wanted part);

/// Linked nodes share a full block of Unknowns x Unknowns entries: 1 or 3.
template <int Unknowns>
csr_matrix make_mesh(std::int32_t side, detail::index_run rows, wanted part);

/// Gives these rows the numbers that halving the grid again and again leads to. A mesh's nodes are shuffled.
std::vector<std::int64_t> number_by_blocks(std::int32_t side, detail::index_run rows, int unknowns, bool is_shuffled);

} // namespace orime::command
