// What one loop of a graph needs from another, where both give each item to the same lane or thread.
#pragma once

#include "core/runtime/binding.hpp"

namespace orime::detail {

/// A plain loop or a reduction, with no clause, gang, table or overlapping arguments that would need a launch to
/// itself.
bool can_share_launch(const bound_step& work);

/// What must come between the two, because an item of the later loop depends on another item of the earlier.
meeting meeting_between(const bound_step& earlier, const bound_step& later);

/// Whether one of the loops writes memory that the other sees as a different array.
bool overlap_unevenly(const bound_step& a, const bound_step& b);

/// How many of the first steps are plain loops that can run, item by item, within the step after them.
std::size_t count_fused(std::span<const bound_step> steps);

} // namespace orime::detail
