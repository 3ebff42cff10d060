#include <orime/iterative_solver.hpp>

namespace orime {

std::string_view to_string(cg_status status) {
    switch (status) {
    case cg_status::converged: return "converged";
    case cg_status::iteration_limit: return "iteration_limit";
    case cg_status::not_positive_definite: return "not_positive_definite";
    case cg_status::stagnated: return "stagnated";
    case cg_status::not_finite: return "not_finite";
    case cg_status::interrupted: return "interrupted";
    case cg_status::breakdown: return "breakdown";
    }
    return "unknown";
}

} // namespace orime
