// Estimates what a kernel's accesses to one array cost under a layout. docs/layouts.md describes the model.
#pragma once

#include "core/ir/access_pattern.hpp"
#include "core/layout/geometry.hpp"

namespace orime::detail {

/// Returns the layouts among which `automatic` chooses, with the declared one first.
std::vector<arrangement> candidate_layouts(const structure& shape);

/// Returns the cost of one iteration of the loop, in bytes of memory traffic.
double access_cost(const ir::access_pattern& pattern, const structure& shape, const arrangement& layout,
                   device_kind kind);

/// Returns the cost of converting the whole array to another layout, in the same unit.
double conversion_cost(const structure& shape, device_kind kind);

/// Describes the pattern for a report, as in "gathers 16 of 16 fields".
std::string describe(const ir::access_pattern& pattern, const structure& shape);

} // namespace orime::detail
