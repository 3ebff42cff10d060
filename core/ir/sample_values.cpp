#include "core/ir/analysis.hpp"

namespace orime::detail::ir {
namespace {

std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
    a = (a ^ (a >> 31) ^ b) * 0x9e3779b97f4a7c15U;
    return (a ^ (a >> 29)) * 0xbf58476d1ce4e5b9U;
}

} // namespace

per_value<std::uint64_t> sample_values(const function& code, std::uint64_t seed) {
    per_value<std::uint64_t> value(code);
    per_value<std::uint64_t> at_definition(code);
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
        // The strides are the same for every seed, because a layout may make neighbours along any dimension adjacent.
        case opcode::subscript: value[id] = operand(0) * mix(0, 1) + operand(1); break;
        case opcode::field: value[id] = operand(0) * mix(0, 2) + operand(1) + next.immediate; break;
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
        at_definition[id] = accesses_array(next.op) ? operand(0) : value[id];
    }
    return at_definition;
}

} // namespace orime::detail::ir
