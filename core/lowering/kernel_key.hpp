// The cache key of a compiled kernel, and the order of its arguments.
#pragma once

#include "core/ir/traced_kernel.hpp"

#include <compare>
#include <map>
#include <optional>

namespace orime::detail {

inline constexpr int group_lanes = tree::lanes;

/// One side of a copy between layouts.
struct conversion_side {
    const element_type* element;
    int rank;
    arrangement layout;
    bool is_section;

    /// Its arguments are its data, the position of the first element, its extents, and the section's origin and
    /// extents.
    static constexpr int args = 2 + 3 * max_array_rank;

    friend auto operator<=>(const conversion_side&, const conversion_side&) = default;
};

/// The grid sync that follows one loop of a persistent kernel.
enum class sync_kind : std::uint8_t {
    none,
    barrier,       ///< All groups have finished the loop, so what it read may be overwritten.
    fenced_barrier ///< Each group also sees what the others have stored.
};

/// All that decides a launch's code. Its arguments are those of each kernel in turn, and then the guard.
struct kernel_key {
    enum class phase {
        loop,         ///< Each lane, or each gang, runs one item.
        aligned_loop, ///< The same, but lanes idle at the ends of a row, so that each warp starts at a multiple of its
                      ///< width.
        strided_loop, ///< A grid-stride loop runs more items than that.
        items,        ///< A reduction may first store the value of each item, in arrays that follow the guard.
        leaves,       ///< A launch computes the leaves of its tree.
        fold,         ///< The next joins them in one group.
        whole_reduction, ///< One launch does both: the last group to finish joins the leaves.
        scan_clear,      ///< Where groups can wait for earlier ones, a scan first clears its flags.
        scan_chained,    ///< It then makes one pass, in which each tile waits for the sum before it.
        scan_tiles,      ///< Elsewhere, a scan first works within each tile.
        scan_sums,       ///< One group then scans the tiles' sums.
        scan_offsets,    ///< A third launch adds those to the output.
        scalars,         ///< One lane runs scalar arithmetic.
        persistent,      ///< A persistent kernel runs all passes of a graph. Its sync buffer follows the guard.
        conversion       ///< A copy between layouts has no traced kernels.
    };

    phase what;
    /// The fused loops come first, then the main loop or reduction if any, then the scalar arithmetic that follows it.
    std::vector<const traced_kernel*> kernels;
    std::size_t fused = 0; ///< This many plain loops run before the main one, for each of its items.
    /// For each argument, the first that names the same scalar or array. It is empty if there is only one kernel.
    std::vector<int> first_use = {};
    bool aliased = false; ///< An array that is written overlaps another.
    /// A reduction has no more leaves than a group has lanes, or the host joins them. They lie in order.
    bool few_leaves = false;
    bool many_leaves = false;  ///< They are more than tree::top, so the fold takes several rounds.
    bool loads_items = false;  ///< The leaves are made of the values that phase::items has stored.
    bool is_inclusive = false; ///< Each sum of a scan includes its own item.
    /// If it is set, a reduction's leaves are boxes of this shape.
    std::optional<std::array<std::int64_t, max_loop_rank>> tile = {};
    /// A wide group computes a leaf's items into shared memory, and then adds them in the usual order.
    bool wide = false;
    bool takes_tickets = false; ///< A chained scan numbers its tiles in the order in which its groups start.
    /// A persistent kernel's launch is not cooperative, so it first finds out which of its groups run together.
    bool calls_roll = false;
    bool has_independent_lanes = false; ///< See device_traits.
    bool guarded = false; ///< The last argument is a 64-bit scalar, and the launch does nothing unless it is positive.
    int lanes = group_lanes; ///< The threads in each group.
    std::array<std::int64_t, 3> gang = {};
    /// The loop's extent is a scalar of this type, whose address takes the place of the number of items.
    std::optional<number_type> count = {};
    std::vector<arrangement> layouts = {};       ///< There is one for each array with structure, in turn.
    std::map<int, std::uint64_t> constants = {}; ///< These arguments are built into the code.
    std::vector<sync_kind> syncs = {};           ///< There is one after each loop of a persistent kernel.
    /// The groups that each compute unit should hold at once. 0 leaves that to the compiler or, in a persistent kernel,
    /// means that there is one group in all.
    int resident_groups = 0;
    /// A conversion's arguments are those of the source, those of the target, and the number of elements.
    std::vector<conversion_side> sides = {};
    std::vector<std::size_t> fields = {};

    [[nodiscard]] const traced_kernel& main() const { return *kernels[fused]; }
    /// The position of kernel k's first argument. The position after the last kernel's is the guard's.
    [[nodiscard]] int first_arg(std::size_t k) const;

    friend auto operator<=>(const kernel_key&, const kernel_key&) = default;
};

/// In an aligned_loop, a row takes whole warps of this many lanes.
inline constexpr std::uint32_t row_alignment = 32;
constexpr std::int64_t aligned_row_length(std::int64_t first, std::int64_t count) {
    return ((first & (row_alignment - 1)) + count + row_alignment - 1) / row_alignment * row_alignment;
}

/// After its operands, a reduction takes its partial results and a counter of groups, and a scan its tiles' sums.
int scratch_arg(const traced_kernel& kernel);
/// The number of a kernel's arguments. If it prints, the last is the log.
int arg_count(const traced_kernel& kernel);

/// The size of the buffer through which a persistent kernel's groups synchronise. It must start as zeros.
std::size_t grid_sync_bytes(const kernel_key& key);

} // namespace orime::detail
