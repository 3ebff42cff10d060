// Proves that a loop sets every number in a run of elements, so that their old values need not be copied in.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

#include <optional>

namespace orime::detail {

/// Returns the run of elements of operand k, in declared order, if the loop overwrites those and accesses no others.
/// The loop must have at least one iteration.
std::optional<index_run> find_overwritten(const resolved_loop& work, std::size_t k);

} // namespace orime::detail
