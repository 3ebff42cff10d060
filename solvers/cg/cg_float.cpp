#include "solvers/cg/cg_solver.hpp"

template class orime::cg_solver<float>;
