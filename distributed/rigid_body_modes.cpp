// A rank's rows may begin within a node, and all ranks must rotate about the same point, which is the first node.
#include "solvers/multigrid/near_null.hpp"

#include <orime/error.hpp>
#include <orime/mpi/solvers.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime {

near_null_vectors mpi::rigid_body_modes(const partition& rows, std::span<const double> coordinates, int dimensions) {
    const communicator& ranks = rows.ranks();
    detail::require_same_count(ranks, dimensions, "the number of dimensions");
    ranks.agree([&] {
        if (std::ssize(coordinates) != rows.last() - rows.first())
            throw input_error(fmt::format("rank {} has {} rows, but {} coordinates", ranks.rank(),
                                          rows.last() - rows.first(), coordinates.size()));
        detail::check_coordinates(coordinates, dimensions, rows.first(), rows.size());
    });
    detail::cut_list whole_nodes = rows.cuts();
    for (std::int64_t& cut : whole_nodes) cut = (cut + dimensions - 1) / dimensions * dimensions;
    const std::int64_t* own = &whole_nodes[detail::to_bits(ranks.rank())];
    std::vector<double> nodes(detail::to_bits(dimensions + own[1] - own[0]));
    detail::move_runs(ranks, rows.cuts(), whole_nodes, coordinates.data(), nodes.data() + dimensions);
    if (own[0] == 0 && own[1] > 0) std::copy_n(nodes.begin() + dimensions, dimensions, nodes.begin());
    if (rows.size() > 0)
        MPI_Bcast(nodes.data(), dimensions, MPI_DOUBLE, static_cast<int>(detail::owner_of(whole_nodes, 0)),
                  ranks.native());

    near_null_vectors modes = orime::rigid_body_modes(nodes, dimensions);
    for (std::vector<double>& mode : modes) {
        std::vector<double> moved(coordinates.size());
        detail::move_runs(ranks, whole_nodes, rows.cuts(), mode.data() + dimensions, moved.data());
        mode = std::move(moved);
    }
    return modes;
}

} // namespace orime
