#include "solvers/krylov/solver.hpp"

template class orime::iterative_solver<float>;
