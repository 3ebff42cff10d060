// Combines items that come one at a time, in the order that docs/reductions.md states for reductions and scans.
#pragma once

#include "backends/check/arithmetic.hpp"

#include <functional>
#include <span>

namespace orime::detail::check {

/// Holds the bits of each part of a result.
using result_bits = std::vector<std::uint64_t>;

class tree_order {
public:
    /// combine(a, b) leaves its result in a.
    using combiner = std::function<void(result_bits&, const result_bits&)>;

    tree_order(result_bits identity, std::int64_t leaf_length, combiner combine);

    void add(const result_bits& item);
    void add_leaf(const result_bits& leaf) { leaves_.push_back(leaf); }
    /// Returns the leaves. Call it after the last item.
    std::span<const result_bits> close_leaves();
    result_bits finish();

private:
    void finish_leaf();

    result_bits identity_;
    std::size_t leaf_length_;
    combiner combine_;
    std::size_t in_leaf_ = 0;
    std::vector<result_bits> lanes_;
    std::vector<result_bits> leaves_;
};

class scan_order {
public:
    explicit scan_order(number_type type);

    /// Returns the sum of the items before this one or, in an inclusive scan, up to it.
    std::uint64_t add(std::uint64_t item, bool is_inclusive);
    std::uint64_t finish();

private:
    void close(std::size_t level);

    operation plus_;
    std::array<std::int64_t, 3> lengths_; ///< A run, a row and a tile have this many items.
    std::array<std::uint64_t, 4> sums_{}; ///< These are the sums so far of the run, the row, the tile and the scan.
    std::int64_t count_ = 0;
};

} // namespace orime::detail::check
