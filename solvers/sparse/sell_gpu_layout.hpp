// The sliced ELLPACK (SELL) layout for a GPU. A slice has 32 rows, and a row is a list of packets: a few values with
// one 32-bit word for their columns. Word k of a row lies at slice_start + 32 k + its rank.
//
// A row's rank counts the longer rows of its slice. So the padding lies together, where nobody reads it, while each
// lane keeps its own row, as the order of x . y requires.
//
// The three rows of a node have the same columns. If all rows come so, a slice has words only for each node that it
// touches, in the nodes' order.
#pragma once

#include "solvers/sparse/sparse_pattern.hpp"

#include <orime/array.hpp>

namespace orime::detail {

inline constexpr int slice_height = 32;
inline constexpr int most_nodes_in_slice = 12;

struct sell_gpu_layout {
    /// Treats long rows as empty.
    sell_gpu_layout(const sparse_pattern& matrix, int packet_entries);

    array<std::uint16_t> packets_and_rank; ///< For each row: packets * slice_height + rank.
    array<std::int64_t> slice_start;
    int word_slots; ///< The words that a slice has for each packet of its longest row.
    std::int64_t padded_packets = 0;
};

} // namespace orime::detail
