// Turns traced kernels into the kernel that one launch runs on a device that compiles its code.
#pragma once

#include "core/ir/traced_kernel.hpp"

#include <compare>
#include <map>
#include <optional>

namespace orime::detail {

inline constexpr int group_lanes = tree::lanes;
/// Three passes cover 1024 items and the 32 that aligning the rows adds, so no warp is left to make a pass alone.
inline constexpr int wide_lanes = 384;
/// To one of a GPU's processors. That leaves a lane 56 registers, enough for all the loads of a stencil.
inline constexpr int wide_groups = 3;

/// One side of a copy between layouts.
struct conversion_side {
    const element_type* element;
    int rank;
    arrangement layout;
    bool is_section;

    /// Its data, the position of the first element, its extents, and the origin and extents of the section.
    static constexpr int slots = 2 + 3 * max_array_rank;

    friend auto operator<=>(const conversion_side&, const conversion_side&) = default;
};

/// How the groups of a resident kernel meet after a step.
enum class meeting : std::uint8_t {
    none,
    arrival,   ///< All have finished the step, so what it read may be overwritten.
    visibility ///< Each also sees what the others have stored.
};

/// All that decides a launch's code. Its slots are those of each kernel in turn, then the guard's.
struct recipe {
    enum class phase {
        loop,            ///< One item to a lane, or to a gang.
        strided_loop,    ///< For more items than that.
        leaves,          ///< A reduction's first launch,
        fold,            ///< and its second, of one group.
        whole_reduction, ///< Both in one: the last group to finish folds.
        scan_clear,      ///< A scan's first launch, where groups can wait for earlier ones,
        scan_chained,    ///< and its second.
        scan_tiles,      ///< Elsewhere it has three: within each tile,
        scan_sums,       ///< over the tiles' sums, in one group,
        scan_offsets,    ///< and adding those to the output.
        scalars,
        resident,  ///< All passes of a graph, whose groups wait for each other. After the guard comes their mailbox.
        conversion ///< It has no kernels.
    };

    phase what;
    /// In order: the fused loops, the main loop or reduction if any, then the scalar arithmetic that follows it.
    std::vector<const traced_kernel*> kernels;
    std::size_t fused = 0; ///< This many plain loops run before the main one, for each of its items.
    /// For each slot, the first that names the same scalar or array. Empty if nothing passes from one kernel to
    /// another.
    std::vector<int> first_use = {};
    bool aliased = false; ///< An array that is written overlaps another.
    /// A reduction has no more leaves than a group has lanes, or the host joins them. They lie in order.
    bool few_leaves = false;
    bool skips = false; ///< The loop does not start at its first item.
    /// A group of wide_lanes computes a leaf's items into shared memory, and then adds them in the usual order.
    bool wide = false;
    bool guarded = false;    ///< The last slot is a 64-bit scalar, and the launch does nothing unless it is positive.
    int lanes = group_lanes; ///< In a group of a plain loop.
    std::array<std::int64_t, 3> gang = {};
    std::optional<number_type> count = {}; ///< The loop's extent is a scalar of this type, in the slot of its items.
    std::vector<arrangement> layouts = {}; ///< Of the loops' arrays with structure, in turn.
    std::map<int, std::uint64_t> constants = {}; ///< Slots whose values are built into the code.
    std::vector<meeting> meetings = {};          ///< After each of a resident kernel's steps.
    int resident_groups = 0; ///< For each of the device's processors to hold. 0 if there is one group in all.
    /// A conversion's slots are those of the source, those of the target, and the number of elements.
    std::vector<conversion_side> sides = {};
    std::vector<std::size_t> fields = {};

    [[nodiscard]] const traced_kernel& main() const { return *kernels[fused]; }
    /// Of kernel k or, after the last, of the guard.
    [[nodiscard]] int first_slot(std::size_t k) const;

    friend auto operator<=>(const recipe&, const recipe&) = default;
};

/// After its operands, a reduction has its partial results and a counter of groups, and a scan its tiles' sums.
int scratch_slot(const traced_kernel& kernel);
/// All that a kernel takes. If it prints, the last is the log.
int slot_count(const traced_kernel& kernel);

/// The room in which a resident kernel's groups leave word for each other. It must start as zeros.
std::size_t mailbox_bytes(const recipe& order);

/// The kernel is named after the label or, without one, after the source line.
ir::kernel lower(const recipe& order, std::string_view label, source_line source = source_line(nullptr, 0));

} // namespace orime::detail
