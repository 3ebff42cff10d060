// Runs an ordinary kernel's reads of the host's numbers and addresses.
#pragma once

#include "core/ir/lifted_program.hpp"
#include "core/runtime/graph/recorded_values.hpp"

#include <orime/detail/loop_request.hpp>

#include <boost/container/small_vector.hpp>

namespace orime::detail {

using slot_values = boost::container::small_vector<std::uint64_t, 48>;

/// Where a data region holds a newer value of a number, it fetches that first. It may release the lock.
/// Throws input_error if it is recording such a number, whose later values a graph would miss.
slot_values read_captures(const lifted_kernel& lifted, const lifted_program& program, const void* closure,
                          const loop_request& work);

/// Lists the variables that a graph must watch.
recorded_values values_read(const lifted_program& program, const slot_values& slots);

/// Throws input_error if the loop, whose operands are complete, writes to memory from which it has taken a number.
void refuse_reads_of_results(const lifted_program& program, const slot_values& slots, const loop_request& work);

} // namespace orime::detail
