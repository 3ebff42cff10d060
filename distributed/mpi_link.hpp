// Connects a multigrid to the other ranks.
#pragma once

#include "solvers/multigrid/rank_link.hpp"

#include <orime/mpi/communicator.hpp>

namespace orime::detail {

[[nodiscard]] std::shared_ptr<const rank_link> link_to(const mpi::communicator& ranks);

} // namespace orime::detail
