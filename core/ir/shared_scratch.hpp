// Finds the commonest race of a port: scratch space that was declared outside the loop, where OpenMP says `private`.
#pragma once

#include "core/ir/function.hpp"

#include <optional>

namespace orime::detail::ir {

/// Returns an argument that the iterations store to at places that do not depend on the indices, if they then read it
/// back, or if each of them stores a value of its own.
std::optional<std::size_t> find_shared_scratch(const function& body, int rank);

} // namespace orime::detail::ir
