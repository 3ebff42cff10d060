// Turns a process's share of a loop into steps that one device runs, and a call on the host that ends a reduction.
#pragma once

#include <orime/detail/share.hpp>
#include <orime/detail/step.hpp>

namespace orime::detail {

/// The items of a loop that one step runs.
struct loop_piece {
    index_run items;
    std::int64_t leaf_length;
    /// A reduction stops at its leaves, and puts them here: a column of leaves() words for each part.
    std::shared_ptr<storage> results = {};

    [[nodiscard]] std::int64_t leaves() const { return (items.size() + leaf_length - 1) / leaf_length; }
};

/// The step has been traced.
void submit_shared(const step& work);

} // namespace orime::detail
