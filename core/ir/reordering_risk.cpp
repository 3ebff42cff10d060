#include "core/ir/passes.hpp"

#include <map>

namespace orime::detail::ir {
namespace {

std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
    a = (a ^ (a >> 31) ^ b) * 0x9e3779b97f4a7c15U;
    return (a ^ (a >> 29)) * 0xbf58476d1ce4e5b9U;
}

/// The index of each access, for arbitrary inputs that `seed` chooses.
per_value<std::uint64_t> sample_indices(const function& code, std::uint64_t seed) {
    per_value<std::uint64_t> index(code);
    per_value<std::uint64_t> value(code);
    per_value<int> depth_of(code);
    int depth = 0;
    for (value_id id = 0; id < code.size(); ++id) {
        const statement& next = code[id];
        const auto operand = [&](std::size_t k) { return next.operands[k] == no_value ? 0 : value[next.operands[k]]; };
        const std::uint64_t unknown = mix(seed, static_cast<std::uint64_t>(id));
        depth += opens_body(next.op) ? 1 : next.op == opcode::end ? -1 : 0;
        depth_of[id] = depth;
        switch (next.op) {
        case opcode::constant:
            value[id] =
                next.type == number_type::i32 ? to_bits<std::int64_t>(from_bits<int>(next.immediate)) : next.immediate;
            break;
        case opcode::copy:
        case opcode::convert: value[id] = operand(0); break;
        case opcode::negate: value[id] = 0 - operand(0); break;
        case opcode::add: value[id] = operand(0) + operand(1); break;
        case opcode::subtract: value[id] = operand(0) - operand(1); break;
        case opcode::multiply: value[id] = operand(0) * operand(1); break;
        case opcode::for_each: value[id] = unknown; break;
        case opcode::assign:
            value[next.operands[0]] = depth_of[next.operands[0]] == depth ? operand(1) : unknown;
            break;
        default:
            value[id] = mix(seed, static_cast<std::uint64_t>(next.op) << 32 | next.immediate);
            for (std::size_t k = 0; k < next.operands.size(); ++k) value[id] = mix(value[id], operand(k));
        }
        if (next.op == opcode::shift_left && code[next.operands[1]].op == opcode::constant)
            value[id] = operand(0) << (operand(1) % 64);
        // To the compiler, 2 * i | 1 is 2 * i + 1.
        if ((next.op == opcode::bit_or || next.op == opcode::bit_xor) && code[next.operands[1]].op == opcode::constant)
            value[id] = operand(0) + operand(1);
        if (accesses_array(next.op)) index[id] = operand(0);
    }
    return index;
}

/// Accesses to one array, whose indices differ by constants.
using family = std::pair<std::uint64_t, std::uint64_t>;

/// What has been seen of the loads, or of the stores, of one family.
struct neighbours {
    std::uint64_t first_index;
    bool interrupted = false; ///< Since the first, another family may have touched the same memory.
    bool scattered = false;   ///< They reach more than one element.
};

} // namespace

bool invites_reordering(const function& body, bool aliased) {
    const per_value<std::uint64_t> index = sample_indices(body, 1);
    const per_value<std::uint64_t> other_index = sample_indices(body, 2);
    std::map<std::pair<family, bool>, neighbours> seen;
    for (value_id id = 0; id < body.size(); ++id) {
        if (!accesses_array(body[id].op)) continue;
        const std::uint64_t array = body[id].immediate;
        if (!aliased && !body.parameters[array].written) continue;
        const family own(array, index[id] - other_index[id]); // A constant offset cancels.
        const bool stores = body[id].op != opcode::load;

        neighbours& group = seen.try_emplace({own, stores}, neighbours{index[id]}).first->second;
        group.scattered |= index[id] != group.first_index;
        if (group.scattered && group.interrupted) return true;
        for (auto& [key, earlier] : seen)
            earlier.interrupted |= key.first != own && (aliased || key.first.first == array) && (stores || key.second);
    }
    return false;
}

} // namespace orime::detail::ir
