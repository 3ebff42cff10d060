// Proves that a loop sets every number in a run of elements, so that their old values need not be copied in.
#pragma once

#include <orime/detail/share.hpp>

#include <optional>

namespace orime::detail {

/// The elements of operand k, in their declared order, if the loop overwrites these and reaches no other. The step has
/// been traced, and has at least one iteration.
std::optional<index_run> find_overwritten(const step& work, std::size_t k);

} // namespace orime::detail
