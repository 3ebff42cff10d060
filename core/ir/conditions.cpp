#include "core/ir/conditions.hpp"

#include "core/ir/analysis.hpp"

#include <orime/error.hpp>

namespace orime::detail::ir {
namespace {

/// Returns whether a value is nonzero exactly when its lowest bit is set, given that fact about its operands.
bool is_one_bit(const function& code, const statement& next, const per_value<bool>& one_bit) {
    if (next.type == number_type::boolean) return true;
    const auto [a, b, c] = next.operands;
    switch (next.op) {
    case opcode::constant: return next.immediate <= 1;
    case opcode::copy:
    case opcode::convert: return one_bit[a];
    case opcode::bit_and: return one_bit[a] || one_bit[b];
    case opcode::bit_or:
    case opcode::bit_xor:
    case opcode::multiply: return one_bit[a] && one_bit[b];
    case opcode::select: return one_bit[b] && one_bit[c];
    case opcode::remainder: {
        const statement& divisor = code[code[b].op == opcode::convert ? code[b].operands[0] : b];
        return divisor.op == opcode::constant && divisor.immediate == 2;
    }
    default: return false;
    }
}

/// A variable counts only if every value assigned to it does, so this iterates to a fixed point.
per_value<bool> find_one_bit_values(const function& code) {
    per_value<bool> one_bit(code, true);
    for (bool changed = true; changed;) {
        changed = false;
        for (value_id id = 0; id < code.size(); ++id) {
            const bool assigns = code[id].op == opcode::assign;
            const value_id target = assigns ? code[id].operands[0] : id;
            const bool holds = assigns ? bool{one_bit[code[id].operands[1]]} : is_one_bit(code, code[id], one_bit);
            if (holds || !one_bit[target]) continue;
            one_bit[target] = false;
            changed = true;
        }
    }
    return one_bit;
}

} // namespace

void refuse_integer_and_condition(const function& code) {
    const per_value<bool> one_bit = find_one_bit_values(code);
    per_value<bool> is_condition(code);
    for (value_id id = 0; id < code.size(); ++id) {
        const statement& next = code[id];
        const auto [a, b, unused] = next.operands;
        if (next.op == opcode::bit_and && ((is_condition[a] && !one_bit[b]) || (is_condition[b] && !one_bit[a])))
            throw kernel_error("& joins a number and a condition, which is false for every even number; write "
                               "(n != 0) & (c), or (n & 1) & (c) for the lowest bit");
        if (next.op == opcode::convert || next.op == opcode::copy)
            is_condition[id] = one_bit[id] && (next.detail == promoted_mark || is_condition[a]);
        else if (next.op == opcode::bit_and || next.op == opcode::bit_or || next.op == opcode::bit_xor)
            is_condition[id] = one_bit[id] && (is_condition[a] || is_condition[b]);
    }
}

} // namespace orime::detail::ir
