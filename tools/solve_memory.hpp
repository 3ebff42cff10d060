// Refuses a problem that cannot fit, before the kernel would kill the process for it.
#pragma once

#include "ranks.hpp"

#include <cstdint>
#include <string_view>

namespace orime::command {

/// The sizes are of the whole matrix, and the solver needs `growth` times Jacobi's memory. Throws input_error, with the
/// matrix's name.
void require_solve_memory(std::string_view name, std::int64_t rows, std::int64_t nonzeros, ranks& comm,
                          std::int64_t growth = 1);

} // namespace orime::command
