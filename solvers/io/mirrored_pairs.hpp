// A symmetric file may put each pair in either triangle. If it puts one in both, the writer may have meant their sum
// or merely listed the whole matrix.
#pragma once

#include "solvers/io/entry_list.hpp"
#include "solvers/io/file_position.hpp"

namespace orime::detail {

/// Throws input_error for a pair that is in both. Such a pair shows as a repeat, so only then is this worth calling.
void refuse_mirrored_pairs(const file_position& file, const entry_list& list);

} // namespace orime::detail
