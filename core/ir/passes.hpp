// The optimisation passes over the IR.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Propagates copies, removes dead values, and marks which parameters are read and written.
function simplify(const function& code);

/// Propagates copies, but keeps dead values.
function skip_copies(function code);

/// Does what simplify() does, and also removes assignments and arithmetic that would only clutter the generated source.
function tidy(const function& code);

/// Hoists loop-invariant loads out of the first `forever` loop. That loop must run at least once, simplify() must have
/// marked the written arrays, and no other array may alias those.
function hoist_loads(const function& code);

/// simplify() must first have marked the parameters that are used.
function drop_unused_parameters(function code);

} // namespace orime::detail::ir
