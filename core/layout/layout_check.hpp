// The size of an array in a layout. One that a user wrote is checked here, since a mistake in it would corrupt memory.
#pragma once

#include "core/layout/geometry.hpp"

namespace orime::detail {

/// Returns the bytes that the array takes in this layout. Throws input_error if a user's layout misplaces a field.
std::size_t bytes_in_layout(const arrangement& layout, const structure& shape);

} // namespace orime::detail
