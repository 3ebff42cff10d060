// Turns a graph of blocks into nested conditions and loops.
//
// A block is written in the innermost body that holds all jumps to it, after the last of them. If other paths pass
// there too, each jump sets a flag that the block tests. No block is written twice, except a dead end and the header of
// a counted loop, so the code grows linearly.
#pragma once

#include "lifter/emit/emission.hpp"

namespace orime::lifter {

/// The function's arguments must have their values.
void lift_blocks(emission& state);

} // namespace orime::lifter
