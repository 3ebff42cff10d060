// Finds the dependences between loops of a graph, assuming that they give each item to the same lane or thread.
#pragma once

#include "core/lowering/kernel_key.hpp"
#include "core/runtime/bind/binding.hpp"

namespace orime::detail {

/// Returns whether this is a plain loop or a reduction with no clause, gang, internal array or overlapping arguments
/// that would need a launch of its own.
bool can_share_launch(const bound_loop& work);

/// Returns the sync that the two need between them if an item of the later loop depends on another item of the earlier.
sync_kind sync_between(const bound_loop& earlier, const bound_loop& later);

/// Returns whether one of the loops writes memory that the other sees as a different array.
bool overlap_unevenly(const bound_loop& a, const bound_loop& b);

/// Returns how many of the leading loops are plain loops that can be fused, item by item, into the loop after them.
std::size_t count_fused(std::span<const bound_loop> loops);

} // namespace orime::detail
