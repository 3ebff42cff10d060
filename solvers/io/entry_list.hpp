// The body of a Matrix Market file, as a list of entries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace orime::detail {

/// Indices count from 0.
struct matrix_entry {
    std::int32_t row;
    std::int32_t column;
    double value;
};

/// The line number of an entry, for messages. The entries after it, up to the next mark, are on the lines that follow.
struct line_mark {
    std::size_t entry;
    std::int64_t line_number;
};

/// The entries are in file order, and not mirrored.
struct entry_list {
    std::unique_ptr<matrix_entry[]> storage; ///< A vector would zero it, on one thread.
    std::size_t size = 0;
    std::vector<line_mark> marks; ///< It is empty for a general matrix, and for one rank's part of any.

    [[nodiscard]] std::span<matrix_entry> entries() const { return {storage.get(), size}; }
};

} // namespace orime::detail
