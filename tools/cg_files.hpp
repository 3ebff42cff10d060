// The files that "orime cg" writes: the solution, the history and the plot.
#pragma once

#include "command_line.hpp"

#include <orime/cg.hpp>

#include <span>

namespace orime::command {

/// Throws input_error if one of them cannot be written, or would replace an input or another of them.
void check_destinations(const cg_request& arguments);

/// x is left out if the solution has overflowed.
void write_files(const cg_request& arguments, const cg_result& result, std::span<const double> x,
                 std::span<const double> history);

} // namespace orime::command
