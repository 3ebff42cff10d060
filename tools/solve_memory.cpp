// Compares the host memory of a solve with what the machine and the process's limit allow.
#include "solve_memory.hpp"

#include "solvers/io/memory_limit.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::command {

void require_solve_memory(std::string_view name, std::int64_t rows, std::int64_t nonzeros, ranks& comm,
                          std::int64_t growth) {
    // The command and the solver each hold the matrix and about five vectors.
    constexpr double nonzero_bytes = sizeof(std::int32_t) + sizeof(double);
    constexpr double row_bytes = sizeof(std::int64_t) + 5 * sizeof(double);
    const double needed = 2 * static_cast<double>(growth) *
                          (static_cast<double>(nonzeros) * nonzero_bytes + static_cast<double>(rows) * row_bytes);

    const double limit = static_cast<double>(detail::memory_limit_bytes(comm.count_on_node())) * comm.count();
    comm.agree([&] {
        if (needed > limit)
            throw input_error(
                fmt::format("{}: solving for {} rows needs about {:.1f} GB of memory, but the limit is {:.1f} GB", name,
                            rows, needed / 1e9, limit / 1e9));
    });
}

} // namespace orime::command
