// Estimates what a kernel's accesses to one array cost under a layout. docs/layouts.md describes the model.
#pragma once

#include "core/ir/access_pattern.hpp"
#include "core/layout/geometry.hpp"

namespace orime::detail {

/// The layouts that `automatic` weighs. The declared one is first.
std::vector<arrangement> candidate_layouts(const structure& shape);

/// In bytes of memory traffic, for one iteration of the loop.
double access_cost(const ir::access_pattern& pattern, const structure& shape, const arrangement& layout,
                   device_kind kind);

/// In the same unit, for the whole array.
double conversion_cost(const structure& shape, device_kind kind);

/// Such as "gathers 16 of 16 fields".
std::string describe(const ir::access_pattern& pattern, const structure& shape);

} // namespace orime::detail
