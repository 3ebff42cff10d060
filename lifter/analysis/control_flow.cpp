#include "lifter/analysis/control_flow.hpp"

#include "lifter/llvm/location.hpp"
#include "lifter/llvm/values.hpp"

#include <algorithm>
#include <unordered_set>

namespace orime::lifter {

void control_flow::number_blocks(llvm::block entry) {
    const auto successor_count = [](llvm::block from) {
        return llvm::GetNumSuccessors(llvm::GetBasicBlockTerminator(from));
    };
    std::unordered_set<llvm::block> seen{entry};
    for (std::vector<std::pair<llvm::block, unsigned>> path{{entry, successor_count(entry)}}; !path.empty();) {
        auto& [from, left] = path.back();
        if (left == 0) {
            nodes_.push_back({from, llvm::instructions_in(from)});
            path.pop_back();
        } else if (llvm::block next = llvm::GetSuccessor(llvm::GetBasicBlockTerminator(from), --left);
                   seen.insert(next).second) {
            path.emplace_back(next, successor_count(next));
        }
    }
    std::ranges::reverse(nodes_);
    for (block_id id = 0; id < size(); ++id) ids_[nodes_[id].block] = id;
}

control_flow::control_flow(llvm::value function) {
    number_blocks(llvm::GetFirstBasicBlock(function));
    std::vector<std::vector<block_id>> latches(size());
    for (block_id id = 0; id < size(); ++id) {
        node& own = nodes_[id];
        instructions_.insert(instructions_.end(), own.instructions.begin(), own.instructions.end());
        for (const block_id before : own.predecessors)
            own.dominator = own.dominator == no_block ? before : common_dominator(own.dominator, before);
        llvm::value jump = own.instructions.back();
        for (unsigned k = 0; k < llvm::GetNumSuccessors(jump); ++k) {
            const block_id next = own.successors.emplace_back(id_of(llvm::GetSuccessor(jump, k)));
            (next > id ? nodes_[next].predecessors : latches[next]).push_back(id);
        }
    }
    for (block_id header = size(); header-- > 0;)
        if (!latches[header].empty()) find_loop(header, latches[header]);
}

// Inner loops are found first, so a block that has a loop already stands for all of its outermost one.
void control_flow::find_loop(block_id header, const std::vector<block_id>& latches) {
    nodes_[header].loop = header;
    for (const block_id latch : latches)
        if (!dominates(header, latch))
            throw refusal(nodes_[latch].instructions.back(), "jump into the middle of a loop",
                          "enter the loop at its start, and skip the first part with a flag");
    for (std::vector<block_id> pending = latches; !pending.empty();) {
        block_id next = pending.back();
        pending.pop_back();
        if (is_in_loop(next, header)) continue;
        if (nodes_[next].loop == no_block) {
            nodes_[next].loop = header;
        } else {
            for (next = nodes_[next].loop; nodes_[next].outer_loop != no_block;) next = nodes_[next].outer_loop;
            nodes_[next].outer_loop = header;
        }
        pending.insert(pending.end(), nodes_[next].predecessors.begin(), nodes_[next].predecessors.end());
    }
}

block_id control_flow::block_of(llvm::value instruction) const {
    return id_of(llvm::GetInstructionParent(instruction));
}

bool control_flow::is_in_loop(block_id id, block_id header) const {
    block_id loop = nodes_[id].loop;
    while (loop != no_block && loop != header) loop = nodes_[loop].outer_loop;
    return loop != no_block;
}

block_id control_flow::common_dominator(block_id a, block_id b) const {
    while (a != b) (a > b ? a : b) = nodes_[std::max(a, b)].dominator;
    return a;
}

} // namespace orime::lifter
