// Refuses a launch for which some iteration is seen to go wrong, whatever the data. Each refusal names that iteration,
// so none is a guess.
#pragma once

#include "core/runtime/proofs/footprint.hpp"

namespace orime::detail {

/// Throws input_error if one of the loop's corners reaches outside an array.
void refuse_overrun(const footprint& launch);

/// Throws input_error if one iteration is found to write what another reads, or writes through another argument.
void refuse_race(const footprint& launch);

/// Replaces refuse_overrun for a loop over ranks. Throws input_error, on every rank, if the loop writes outside its own
/// point or reads beyond an array's halo. Returns the halos that it may read.
std::vector<halo_read> check_stencil(const footprint& launch);

/// Returns the record of an earlier launch with the same extents, numbers and overlaps, or null. It stays valid until
/// the next call.
proven_launch* find_proof(const resolved_loop& work);

/// Runs the checks above, unless such a launch has passed them. Returns the result of check_stencil, which stays valid
/// until the next call.
std::span<const halo_read> refuse_provable_faults(const resolved_loop& work);

} // namespace orime::detail
