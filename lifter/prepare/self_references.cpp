#include "lifter/prepare/self_references.hpp"

#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"

#include <algorithm>
#include <map>

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

constexpr std::int64_t pointer_bytes = 8;

/// Holds all that is done with one local object.
struct object_uses {
    struct access {
        value instruction;
        std::int64_t offset;
        std::int64_t bytes;
    };

    std::map<value, std::int64_t> offsets;
    std::vector<access> accesses;
    std::vector<value> stores_of_address;

    /// Returns false if the pointer goes where its offset is no longer known.
    bool follow(value pointer, std::int64_t offset) {
        offsets[pointer] = offset;
        return std::ranges::all_of(llvm::users_of(pointer), [&](value user) {
            const opcode operation = llvm::opcode_of(user);
            const std::string called = llvm::callee_name(user);
            if (operation == opcode::bit_cast) return follow(user, offset);
            if (operation == opcode::gep)
                return llvm::displacement_of(user).terms.empty() &&
                       follow(user, offset + llvm::displacement_of(user).constant);
            if (operation == opcode::store && llvm::operand(user, 0) == pointer) stores_of_address.push_back(user);
            if (operation == opcode::load || (operation == opcode::store && llvm::operand(user, 1) == pointer))
                accesses.push_back(
                    {user, offset,
                     llvm::size_of(llvm::TypeOf(operation == opcode::load ? user : llvm::operand(user, 0)))});
            if (called.starts_with("llvm.mem"))
                accesses.push_back({user, offset, llvm::integer_in(llvm::operand(user, 2)).value_or(INT32_MAX)});
            return operation == opcode::load || operation == opcode::store || called.starts_with("llvm.mem") ||
                   called.starts_with("llvm.lifetime");
        });
    }
};

bool resolve_one(value object) {
    object_uses uses;
    const auto stays_inside = [&](value store) { return uses.offsets.contains(llvm::operand(store, 1)); };
    if (!uses.follow(object, 0) || uses.stores_of_address.empty() ||
        !std::ranges::all_of(uses.stores_of_address, stays_inside))
        return false;
    value store = uses.stores_of_address[0];
    const std::int64_t place = uses.offsets[llvm::operand(store, 1)];
    const std::int64_t target = uses.offsets[llvm::operand(store, 0)];
    std::erase_if(uses.accesses, [&](const auto& next) {
        return next.offset >= place + pointer_bytes || next.offset + next.bytes <= place;
    });
    for (auto [next, offset, bytes] : uses.accesses) {
        const bool is_same_store = llvm::opcode_of(next) == opcode::store &&
                                   uses.offsets.contains(llvm::operand(next, 0)) &&
                                   uses.offsets[llvm::operand(next, 0)] == target;
        if (offset != place || (!is_same_store && (llvm::opcode_of(next) != opcode::load || !llvm::is_pointer(next))))
            return false;
    }
    for (auto [next, offset, bytes] : uses.accesses) {
        if (llvm::opcode_of(next) == opcode::load) {
            llvm::PositionBuilderBefore(llvm::the_builder, next);
            value distance = llvm::constant_integer(target);
            value start = llvm::BuildPointerCast(llvm::the_builder, object, llvm::byte_pointer(), "");
            value moved = llvm::BuildInBoundsGEP2(llvm::the_builder, llvm::IntTypeInContext(llvm::the_context, 8),
                                                  start, &distance, 1, "");
            llvm::ReplaceAllUsesWith(next, llvm::BuildPointerCast(llvm::the_builder, moved, llvm::TypeOf(next), ""));
        }
        llvm::InstructionEraseFromParent(next);
    }
    return true;
}

} // namespace

bool resolve_self_references(value function) {
    std::vector<value> objects = llvm::instructions_in(function);
    std::erase_if(objects, [](value next) { return llvm::opcode_of(next) != opcode::alloca; });
    return std::ranges::count_if(objects, resolve_one) > 0;
}

} // namespace orime::lifter
