// Describes one rank's share of a loop that several ranks run together. The core does not know how they communicate.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <orime/detail/loop_request.hpp>

namespace orime::detail {

/// Holds the half-open range [first, last).
template <class Index>
struct half_open {
    Index first = 0;
    Index last = 0;

    [[nodiscard]] Index size() const { return last - first; }
    [[nodiscard]] bool contains(Index index) const { return index >= first && index < last; }
    friend bool operator==(const half_open&, const half_open&) = default;
};

using index_run = half_open<std::int64_t>;

/// Returns the number of items in each leaf of a reduction. Shares begin and end at the boundaries of leaves.
[[nodiscard]] std::int64_t leaf_length(std::int64_t items);

/// Holds a run of leaves as the roots of the complete subtrees that cover it. Its size depends only on the result type.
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

class loop_share {
public:
    virtual ~loop_share() = default;

    /// These two submit the operations that refresh the halos. The interior's items run between them.
    virtual void begin_exchange() const {}
    virtual void end_exchange() const {}
    /// Returns whether the exchange refreshes the halo of this array.
    [[nodiscard]] virtual bool refreshes(const storage& /*array*/) const { return false; }
    /// Merges the nodes of all ranks into `own_nodes`, on every rank.
    virtual void merge(tree_nodes& own_nodes) const = 0;
    /// If `check` throws on any rank, this throws the same error on all of them.
    virtual void agree(const std::function<void()>& check) const = 0;

    bool has_halos = false; ///< Other ranks have copies of some of this rank's points.
    std::uint64_t cuts = 0; ///< This is a hash of how the points are partitioned.
    index_run own;
    index_run interior; ///< These are the items of `own` that read no halo.
};

} // namespace orime::detail
