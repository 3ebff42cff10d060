// Checks a layout that a user wrote, since a mistake in one would corrupt memory.
#pragma once

#include <orime/detail/structure.hpp>

namespace orime::detail {

/// Throws input_error unless every field of every element is aligned, lies within `bytes`, and overlaps no other.
void check_layout(const layout_code& layout, const structure& shape, std::int64_t bytes);

} // namespace orime::detail
