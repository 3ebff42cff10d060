// A run of a reduction's leaves, as the roots of the complete subtrees that cover it.
#pragma once

#include <orime/detail/share.hpp>

namespace orime::detail {

/// Its size depends only on the type of the result.
class tree_nodes {
public:
    /// Makes an empty run that starts at `first_leaf`.
    tree_nodes(join_function join, std::size_t parts, std::int64_t first_leaf);

    /// Returns the words that one rank sends to another.
    [[nodiscard]] std::span<std::uint64_t> words() { return words_; }

    void add_leaf(const std::uint64_t* value) { add_subtree(value, 1); }
    /// Merges the words of two neighbouring runs of this reduction into `right`.
    void merge(const std::uint64_t* left, std::uint64_t* right) const;
    /// Returns the reduction's result. The run must cover all leaves.
    [[nodiscard]] std::vector<std::uint64_t> root(std::span<const std::uint64_t> identity) const;

private:
    void add_subtree(const std::uint64_t* value, std::uint64_t leaves);

    join_function join_;
    std::size_t parts_;
    std::vector<std::uint64_t> words_;
};

} // namespace orime::detail
