#include "lifter/prepare/selected_loads.hpp"

#include "lifter/llvm/values.hpp"

#include <set>

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

bool is_safe(value pointer, const std::set<value>& loaded) {
    if (loaded.contains(pointer) || llvm::opcode_of(pointer) == opcode::alloca) return true;
    return llvm::opcode_of(pointer) == opcode::select && is_safe(llvm::operand(pointer, 1), loaded) &&
           is_safe(llvm::operand(pointer, 2), loaded);
}

value build_load(value pointer, llvm::type loaded_type, const std::set<value>& loaded) {
    if (llvm::opcode_of(pointer) != opcode::select || loaded.contains(pointer))
        return llvm::BuildLoad2(llvm::the_builder, loaded_type, pointer, "");
    value first = build_load(llvm::operand(pointer, 1), loaded_type, loaded);
    value second = build_load(llvm::operand(pointer, 2), loaded_type, loaded);
    return llvm::BuildSelect(llvm::the_builder, llvm::operand(pointer, 0), first, second, "");
}

} // namespace

void load_before_selecting(value function) {
    for (llvm::block part : llvm::blocks_in(function)) {
        std::set<value> loaded;
        for (value next : llvm::instructions_in(part)) {
            if (llvm::opcode_of(next) != opcode::load || llvm::GetOrdering(next) != 0) continue;
            value pointer = llvm::operand(next, 0);
            if (llvm::opcode_of(pointer) != opcode::select || llvm::is_pointer(next) || !is_safe(pointer, loaded)) {
                loaded.insert(pointer);
                continue;
            }
            llvm::PositionBuilderBefore(llvm::the_builder, next);
            llvm::ReplaceAllUsesWith(next, build_load(pointer, llvm::TypeOf(next), loaded));
            llvm::InstructionEraseFromParent(next);
        }
    }
}

} // namespace orime::lifter
