// Recognises the loops that the IR has a statement for: those that count, and those over a gang's lanes.
#pragma once

#include "lifter/analysis/kernel_facts.hpp"

namespace orime::lifter {

/// Returns whether the block ends the program, as a failed assertion does.
bool is_dead_end(const control_flow& flow, block_id id);

/// Returns the call of orime_next_lane if this is the header of such a loop, and else null.
llvm::value lane_marker(const control_flow& flow, block_id header);
/// Returns the header of the innermost loop over lanes or workers that holds the block, or no_block.
block_id lanes_around(const control_flow& flow, block_id id);

/// The loop runs while `counter test bound`, and adds `step` each time. It has no other exit but dead ends.
struct counted_loop {
    llvm::value counter;
    llvm::value first;
    llvm::value bound;
    llvm::value step;
    bool subtracts; ///< It takes the step away instead.
    llvm::comparison test;
    /// These instructions of the loop compute the bound and the step, in this order, and may run before it instead.
    std::vector<llvm::value> invariants;
};

std::optional<counted_loop> find_counted_loop(kernel_facts& facts, block_id header);

} // namespace orime::lifter
