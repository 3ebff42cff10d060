// The blocks of a kernel with their dominators and loops. A block's number is its place in reverse postorder.
#pragma once

#include "lifter/llvm/api.hpp"

#include <unordered_map>
#include <vector>

namespace orime::lifter {

using block_id = std::size_t;
inline constexpr block_id no_block = SIZE_MAX;

class control_flow {
public:
    struct node {
        llvm::block block;
        std::vector<llvm::value> instructions;
        std::vector<block_id> successors = {};
        std::vector<block_id> predecessors = {}; ///< It omits those that jump back to a loop's header.
        block_id dominator = no_block;
        block_id loop = no_block;       ///< This is the header of the innermost loop that holds it.
        block_id outer_loop = no_block; ///< For a header, this is the header of the loop around its own.
    };

    /// Throws a refusal for a jump into a loop.
    explicit control_flow(llvm::value function);

    [[nodiscard]] const node& operator[](block_id id) const { return nodes_[id]; }
    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    [[nodiscard]] block_id block_of(llvm::value instruction) const;
    [[nodiscard]] block_id id_of(llvm::block block) const { return ids_.at(block); }
    /// Lists all instructions so that each follows its operands, except those of a loop's phi.
    [[nodiscard]] const std::vector<llvm::value>& instructions() const { return instructions_; }

    [[nodiscard]] bool is_header(block_id id) const { return nodes_[id].loop == id; }
    [[nodiscard]] bool is_in_loop(block_id id, block_id header) const;
    [[nodiscard]] bool dominates(block_id first, block_id second) const {
        return common_dominator(first, second) == first;
    }
    [[nodiscard]] block_id common_dominator(block_id a, block_id b) const;

private:
    void number_blocks(llvm::block entry);
    void find_loop(block_id header, const std::vector<block_id>& latches);

    std::vector<node> nodes_;
    std::unordered_map<llvm::block, block_id> ids_;
    std::vector<llvm::value> instructions_;
};

} // namespace orime::lifter
