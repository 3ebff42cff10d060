// Holds the tunings of the JIT planner, as they were measured on real devices.
#pragma once

#include "core/runtime/device/traits.hpp"

namespace orime::detail {

/// This tuning is for NVIDIA's H100 and H200, whose SMs have 64K registers each.
inline constexpr jit_tuning hopper_tuning{
    .resident_lanes_per_unit = 2048,
    // A group that waits for its fence keeps the next from starting.
    .most_fencing_groups = 2048,
    // Four groups leave a thread 64 registers, which is all that a short kernel needs.
    .short_reduction_groups = 4,
    .short_statements = 1000,
    // That leaves a thread 64 registers.
    .library_gang_lanes = 1024,
    .aligns_rows = true,
    // Three passes of 384 cover 1024 items and the 32 that aligning the rows adds, so no warp makes a pass alone.
    // Three such groups leave a thread 56 registers, which hold all the loads of a stencil.
    .wide = {.lanes = 384, .groups_per_unit = 3, .most_statements = 2000, .most_shared_bytes = 16 << 10},
    // Two groups leave a thread 128 registers, and each part of a result takes 2 KiB of shared memory.
    // Without a fence, one group takes the leaves in turn. The limits on that are estimates, and not measured.
    .persistent = {.most_statements = 4000,
                   .most_result_parts = 12,
                   .groups_per_unit = 2,
                   .most_leaves_alone = 8,
                   .most_reductions_alone = 12}};

/// No other vendor's GPU has been measured, so this departs from Hopper's only where it must. A kernel cannot ask for a
/// number of groups on a compute unit there, and only one is sure to fit.
inline constexpr jit_tuning portable_gpu_tuning = [] {
    jit_tuning tuning = hopper_tuning;
    tuning.persistent.groups_per_unit = 1;
    return tuning;
}();

/// A CPU's OpenCL gains little from a persistent kernel, and PoCL takes seconds to compile each reduction in a loop.
inline constexpr jit_tuning cpu_tuning = [] {
    jit_tuning tuning = hopper_tuning;
    tuning.persistent.most_leaves_alone = 2;
    tuning.persistent.most_reductions_alone = 1;
    return tuning;
}();

/// This suits a device on which starting a sequence and reading its condition cost as much as several launches.
inline constexpr graph_tuning batched_passes{.passes_per_sequence = 8, .most_sequences_ahead = 8};

} // namespace orime::detail
