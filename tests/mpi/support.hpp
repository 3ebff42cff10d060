// Teams of several sizes within one launch, and a count of what goes through MPI.
#pragma once

#include "distributed/grid_blocks.hpp"
#include "tests/core/support.hpp"

#include <orime/mpi.hpp>

#include <functional>

namespace mpi_test {

using namespace core_test;
namespace mpi = orime::mpi;

/// Calls `test` on the first 1, 2 and 3 ranks in reverse order, and on all.
void for_each_team(const std::function<void(const mpi::communicator&)>& test);

struct reduction_traffic {
    int64_t calls = 0;
    int64_t bytes = 0;
};

/// Of MPI_Allreduce, since the last call.
reduction_traffic take_traffic();
/// Of MPI_Isend, since the last call.
int take_messages();

/// Sums term(i, j, k) over a box in the order that docs/mpi.md states, with tiles of this shape.
template <class Term>
auto sum_in_tiles(const orime::detail::index_box& box, const orime::detail::grid_point& tile, const Term& term)
    -> decltype(term(0, 0, 0)) {
    size_t cut = 3;
    for (size_t d = 0; d < 3; ++d)
        if (box[d].size() > tile[d] && (cut == 3 || box[d].size() > box[cut].size())) cut = d;
    if (cut < 3) {
        orime::detail::index_box low = box, high = box;
        low[cut].last = high[cut].first = box[cut].first + ((box[cut].size() - 1) / tile[cut] + 2) / 2 * tile[cut];
        return sum_in_tiles(low, tile, term) + sum_in_tiles(high, tile, term);
    }
    std::array<decltype(term(0, 0, 0)), 256> lanes{};
    size_t next = 0;
    for (auto i = static_cast<int>(box[0].first); i < box[0].last; ++i)
        for (auto j = static_cast<int>(box[1].first); j < box[1].last; ++j)
            for (auto k = static_cast<int>(box[2].first); k < box[2].last; ++k) lanes[next++ % 256] += term(i, j, k);
    for (size_t half = 128; half > 0; half /= 2)
        for (size_t lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
    return lanes[0];
}

/// Does so for the loop over a grid, whose missing dimensions have the index 0.
template <class Term>
auto sum_over_grid(const integers& extents, const mpi::grid_options& options, const Term& term) {
    const orime::detail::grid_blocks grid(extents, options, 1);
    orime::detail::index_box box = grid.tiles.box;
    for (size_t d = 0; d < 3; ++d) box[d] = {box[d].first + grid.border[d], box[d].last + grid.border[d]};
    return sum_in_tiles(box, grid.tiles.tile, term);
}

/// The `check` device interprets, and needs small problems.
inline bool any_rank_interprets() {
    int any = orime::device().name().starts_with("check") ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return any != 0;
}

template <class T>
std::vector<T> own_part(const std::vector<T>& whole, const mpi::partition& rows) {
    return {whole.begin() + rows.first(), whole.begin() + rows.last()};
}

/// This rank's rows of a matrix in CSR.
template <class Matrix>
Matrix own_rows(const Matrix& whole, const mpi::partition& rows) {
    const int first = whole.start[static_cast<size_t>(rows.first())],
              last = whole.start[static_cast<size_t>(rows.last())];
    Matrix own{{whole.start.begin() + rows.first(), whole.start.begin() + rows.last() + 1},
               {whole.column.begin() + first, whole.column.begin() + last},
               {whole.value.begin() + first, whole.value.begin() + last}};
    for (int& start : own.start) start -= first;
    return own;
}

} // namespace mpi_test
