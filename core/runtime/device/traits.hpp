// Defines the traits by which a backend describes one device to the core.
#pragma once

#include <orime/device.hpp>

#include <cstdint>
#include <string>

namespace orime::detail {

/// The JIT planner shapes kernels by these numbers. They change the speed, and never the bits.
/// The defaults turn every special form off.
struct jit_tuning {
    int resident_lanes_per_unit = 1024; ///< One compute unit holds this many threads at once.
    /// Up to this many groups, a reduction's last group folds the leaves. Beyond that, a second launch is cheaper.
    std::int64_t most_fencing_groups = 0;
    /// A reduction with inner loops and at most `short_statements` asks for this many blocks per compute unit.
    int short_reduction_groups = 0;
    int short_statements = 0;
    /// A gang of the library asks for this many threads on a compute unit, so that other gangs run while it is at a
    /// barrier.
    int library_gang_lanes = 0;
    /// A kernel with a barrier is slow, so a reduction first computes long items in a launch that has none.
    bool has_slow_barriers = false;
    bool aligns_rows = false; ///< A large loop over a grid starts each warp at a multiple of its width.

    /// A large reduction over a grid may use groups of `lanes`, which first compute a leaf's items into shared memory.
    struct wide_reduction {
        int lanes = 0;
        int groups_per_unit = 0;
        int most_statements = 0;
        std::int64_t most_shared_bytes = 0;
    } wide = {};

    /// A whole graph becomes one persistent kernel only within these limits.
    struct persistent_kernel {
        int most_statements = 0;
        int most_result_parts = 0;
        int groups_per_unit = 0;
        /// These two apply without a device fence, where a single group takes the leaves in turn.
        int most_leaves_alone = 0;
        int most_reductions_alone = 0;
    } persistent = {};
};

/// Says how run_until batches its passes. The defaults suit a device that tests the condition itself at no cost.
struct graph_tuning {
    int passes_per_sequence = 1;
    std::int64_t most_sequences_ahead = 0; ///< The host reads the condition after at most this many; 0 is no limit.
};

struct device_traits {
    std::string description = {};
    std::string driver = {}; ///< The names and versions of its driver and compiler.
    device_kind kind = device_kind::cpu;
    bool shares_host_memory = false; ///< Its loops can use the host's memory in place.
    bool uses_driver = true;         ///< It needs a vendor's library, which copies by DMA and does not survive fork().
    bool audits_memory = false;      ///< It tracks the host's use of memory, to find mistakes. It is for debugging.
    /// A group can see what other groups of the same launch stored before a fence.
    bool has_device_fence = false;
    /// It can run all groups of a launch at once, if they fit: see kernel_launch::is_cooperative.
    bool has_cooperative_launch = false;
    /// No group of a launch starts before those with lower numbers, so it may wait for them.
    bool starts_groups_in_order = false;
    bool has_independent_lanes = false; ///< A lane that spins does not hold up the others of its warp.
    bool has_addresses = true;          ///< A buffer's handle is its device address.
    bool stages_pageable = false;       ///< It copies pageable memory in pieces, which it shows to the transfer_watch.
    std::size_t parameter_bytes = 0;
    device_properties limits = {}; ///< These are the device's own, which may be above what Orime allows.
    jit_tuning kernels = {};
    graph_tuning graphs = {};
};

} // namespace orime::detail
