// The files that "orime cg" writes: the solution, the history and the plot.
#pragma once

#include "command_line.hpp"

#include <span>

namespace orime::command {

/// Throws input_error if one of them cannot be written, or would replace an input or another of them.
void check_destinations(const cg_request& arguments);

/// An x that is not finite would not read back, so it is left out.
[[nodiscard]] bool is_writable_solution(std::span<const double> x);

void write_files(const cg_request& arguments, std::span<const double> x, std::span<const double> history);

} // namespace orime::command
