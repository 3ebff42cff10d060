// One process's share of a loop that several run together. The core knows nothing of how they talk.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <orime/detail/step.hpp>

namespace orime::detail {

/// The numbers from `first` up to, but short of, `last`.
struct index_run {
    std::int64_t first = 0;
    std::int64_t last = 0;

    [[nodiscard]] std::int64_t size() const { return last - first; }
    [[nodiscard]] bool contains(std::int64_t index) const { return index >= first && index < last; }
};

/// The items in each leaf of a reduction over so many. Shares begin and end where leaves do.
[[nodiscard]] std::int64_t leaf_length(std::int64_t items);

/// A run of leaves, as the roots of the whole subtrees that cover it. Its size depends on the result's type alone.
class tree_nodes {
public:
    /// An empty run, which starts at this leaf.
    tree_nodes(join_function join, std::size_t parts, std::int64_t first_leaf);

    /// What one process sends to another.
    [[nodiscard]] std::span<std::uint64_t> words() { return words_; }

    void add_leaf(const std::uint64_t* value) { add_subtree(value, 1); }
    /// Takes the words of two neighbouring runs of this reduction, and leaves those of both in `right`.
    void merge(const std::uint64_t* left, std::uint64_t* right) const;
    /// The run must have all leaves.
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

    /// These two submit the steps that refresh the halos. The interior's items run between them.
    virtual void begin_exchange() const {}
    virtual void end_exchange() const {}
    /// Whether they refresh the halo of this array.
    [[nodiscard]] virtual bool refreshes(const storage& /*array*/) const { return false; }
    /// Gives every process the nodes of all.
    virtual void merge(tree_nodes& own_nodes) const = 0;
    /// If `check` throws in any process, this throws the same in all.
    virtual void agree(const std::function<void()>& check) const = 0;

    bool has_halos = false; ///< Other processes have copies of some of its points.
    std::uint64_t cuts = 0; ///< As in distributed_operands.
    index_run own;
    index_run interior; ///< Within `own`: the items that read no halo.
};

} // namespace orime::detail
