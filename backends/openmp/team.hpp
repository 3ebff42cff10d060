// Runs native launches on OpenMP's threads. Results never depend on how many there are.
#pragma once

#include "core/runtime/device/backend.hpp"

namespace orime::detail::openmp {

/// Returns how many threads a parallel region may use now.
int available_threads();

/// Runs the launches `repeats` times in one parallel region, stopping early once `*guard`, if given, is not positive.
/// Returns the number of whole repeats.
std::int64_t run_together(std::span<const launch> launches, const std::int64_t* guard, std::int64_t repeats,
                          int threads);

} // namespace orime::detail::openmp
