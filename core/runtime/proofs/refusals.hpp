// Refuses a launch for which some iteration is seen to go wrong, whatever the data. Each refusal names that iteration,
// so none is a guess. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/proofs/footprint.hpp"

namespace orime::detail {

/// Throws input_error if one of the loop's corners reaches outside an array.
void refuse_overrun(const footprint& launch);

/// Throws input_error if one iteration is found to write what another reads, or writes through another argument.
void refuse_race(const footprint& launch);

/// Throws input_error if the copy of a record would change with a store through another argument that overlaps it.
void refuse_stale_copies(const step& work);

/// For a loop over ranks, in place of refuse_overrun. Throws input_error, on every rank, if the loop writes outside its
/// own point or reads beyond an array's halo. Gives the operands whose halo it may read.
std::vector<std::size_t> check_stencil(const footprint& launch);

/// The overrun, the race and the stencil, unless an earlier launch of the kernel has passed with the same extents,
/// numbers and overlaps. Gives what check_stencil does, until the next call.
std::span<const std::size_t> refuse_provable_faults(const step& work);

} // namespace orime::detail
