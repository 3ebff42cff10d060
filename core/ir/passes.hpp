// Passes that make a function shorter or faster.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Drops needless copies and unused values, and marks which parameters are read and written.
function simplify(const function& code);

/// Only the first of those: unused values stay.
function skip_copies(function code);

/// simplify(), and also drops assignments and arithmetic that only make a printed source longer.
function tidy(const function& code);

/// Makes the loads that would be the same in every pass of the first `forever` once, before it. That loop must run,
/// simplify() must have marked the written arrays, and no others may share their memory.
function hoist_loads(const function& code);

/// Drops the parameters that simplify() found unused.
function drop_unused_parameters(function code);

} // namespace orime::detail::ir
