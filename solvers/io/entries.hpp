// Reads the body of a Matrix Market file, holding it to what the header promised.
#pragma once

#include "solvers/io/entry_list.hpp"
#include "solvers/io/header.hpp"
#include "solvers/io/line_reader.hpp"

#include <functional>

namespace orime::detail {

/// Reads to the end, so that surplus entries and bad checksums are found. The first mistake in the file is reported.
[[nodiscard]] entry_list read_entries(line_reader& reader, const matrix_header& header);

/// The same on one thread, for a file that several processes share: `take` gets a block at a time, and none is kept.
void stream_entries(line_reader& reader, const matrix_header& header,
                    const std::function<void(std::span<const matrix_entry>)>& take);

/// Gives the number of entries to allocate. Throws input_error if this fraction of the matrix would not fit in one of
/// the `processes` on this machine.
std::int64_t require_memory(const line_reader& reader, const matrix_header& header, double fraction = 1,
                            int processes = 1);

} // namespace orime::detail
