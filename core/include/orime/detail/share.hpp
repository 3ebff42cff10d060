// Describes one rank's share of a loop that several ranks run together. The core does not know how they communicate.
#pragma once

#include <orime/detail/loop_request.hpp>

#include <bitset>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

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
using grid_point = std::array<std::int64_t, max_loop_rank>;
/// A dimension that a loop or a grid lacks has the run [0, 1).
using index_box = std::array<index_run, max_loop_rank>;

[[nodiscard]] constexpr index_box box_of_run(index_run run) { return {run, {0, 1}, {0, 1}, {0, 1}}; }
[[nodiscard]] inline std::int64_t volume_of(const index_box& box) {
    std::int64_t volume = 1;
    for (const index_run along : box) volume *= along.size();
    return volume;
}

/// A direction leads from a block to a face, an edge or a corner of its halo. Digit d of its number, in base 3, is 0
/// within the block's range in dimension d, 1 below it, and 2 above it.
using direction_set = std::bitset<81>;

/// Returns the number of items in each leaf of a reduction.
[[nodiscard]] std::int64_t leaf_length(std::int64_t items);

/// Says which part of a distributed array a storage holds.
class array_block {
public:
    virtual ~array_block() = default;

    /// These two submit the operations that refresh the halo. Other loops may run between them.
    virtual void send_halo(const std::shared_ptr<storage>& data, const direction_set& wanted) const = 0;
    virtual void receive_halo(const std::shared_ptr<storage>& data, const direction_set& wanted) const = 0;

    const void* domain = nullptr; ///< It stands for the grid or the rows.
    std::uint64_t cuts = 0;       ///< This is a hash of how the points are partitioned.
    int split = 0;                ///< The grid's dimensions start with this one of the array's.
    grid_point origin = {};       ///< This is the first point that the rank stores.
    grid_point extents = {};      ///< These are the whole grid's.
    std::array<bool, max_loop_rank> is_periodic = {};
    std::int64_t halo = 0;
};

/// The block stays with the storage's variable through swaps.
void set_block(storage& data, std::shared_ptr<const array_block> block);

/// Holds the value of each of a rank's tiles, in row-major order. A value has a word for each part of the identity.
struct tile_values {
    join_function join;
    std::vector<std::uint64_t> identity;
    std::vector<std::uint64_t> words;
};

class loop_share {
public:
    virtual ~loop_share() = default;

    /// Returns the reduction of all ranks' tiles, on every rank.
    [[nodiscard]] virtual std::vector<std::uint64_t> combine(const tile_values& own_tiles) const = 0;
    /// If `check` throws on any rank, this throws the same error on all of them.
    virtual void agree(const std::function<void()>& check) const = 0;

    /// A reduction takes the items in boxes of this shape, which in one dimension are the leaves of its tree.
    grid_point tile = {1, 1, 1, 1};
    index_box own;                ///< These iterations, counted from 0, are whole tiles.
    index_box interior;           ///< These are the ones that read no halo.
    const void* domain = nullptr; ///< This and the next are as in array_block.
    std::uint64_t cuts = 0;
    bool has_halos = false;                      ///< Some points have copies, on any rank.
    std::vector<std::shared_ptr<storage>> named; ///< The user has asked for the halos of these arrays.
};

} // namespace orime::detail
