// The example applications in plain OpenMP, with the same physics.
#pragma once

#include "../harness/contender.hpp"

namespace applications {

/// A launch is one time step. The result's magnitude is the mass, or the potential energy of an atom.
harness::contender flow_in_openmp(int cells);
harness::contender molecules_in_openmp(int unit_cells);

} // namespace applications
