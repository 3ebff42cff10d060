#include "lifter/emit/instructions.hpp"

#include "lifter/analysis/unsupported.hpp"
#include "lifter/emit/arithmetic.hpp"
#include "lifter/emit/elementary.hpp"
#include "lifter/emit/memory.hpp"
#include "lifter/emit/places.hpp"
#include "lifter/emit/printing.hpp"
#include "lifter/llvm/location.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"
#include "lifter/prepare/functions.hpp"

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

std::uint64_t constant_argument(value call, unsigned k) {
    const std::optional<std::int64_t> known = llvm::integer_in(llvm::operand(call, k));
    if (!known)
        throw refusal(call, "choose between gangs, or between functions of orime::fast, at run time",
                      "write each in its own branch");
    return detail::to_bits(*known);
}

/// Handles llvm.smin and its kin.
value_id lift_extreme(emission& state, value call, const std::string& symbol) {
    const unsigned bits = llvm::bits_in(llvm::TypeOf(call));
    const auto operand = [&](unsigned k) {
        const value_id given = state.number(llvm::operand(call, k));
        return symbol.starts_with("llvm.s") ? state.as_signed(given, bits) : state.as_unsigned(given, bits);
    };
    const value_id a = operand(0);
    const value_id b = operand(1);
    const op test = symbol.find("min") != std::string::npos ? op::less : op::greater;
    return state.narrowed(state.out.select(state.out.compare(test, a, b), a, b), bits);
}

/// Handles orime::detail::evaluate_on_host.
value_id lift_device_function(emission& state, value call) {
    writer& out = state.out;
    const std::uint64_t which = constant_argument(call, 0);
    const auto type = static_cast<number_type>(constant_argument(call, 1));
    const number_type bits = ir::unsigned_type(ir::size_of(type));
    ir::statement made{.op = op::device_function, .type = type, .immediate = which};
    for (unsigned k = 0; k < operand_count(static_cast<detail::device_function>(which)); ++k)
        made.operands[k] = out.reinterpret(out.convert(state.number(llvm::operand(call, 2 + k)), bits), type);
    return out.convert(out.reinterpret(out.append(made), bits), number_type::u64);
}

lifted_value lift_marker(emission& state, value call, const std::string& symbol) {
    writer& out = state.out;
    if (symbol == "orime_atomic") return lift_atomic(state, call);
    if (symbol == "orime_position") return {{out.parameter(0)}};
    if (symbol == "orime_lane")
        return {{out.append({.op = op::gang_lane, .type = number_type::i64, .immediate = constant_argument(call, 0)})}};
    if (symbol == "orime_gang_extent")
        return {{out.parameter(1 + detail::to_bits(state.program.rank) + constant_argument(call, 0))}};
    if (symbol == "orime_refuse")
        throw refusal(call, "use its gang in this way", literal_at(state, llvm::operand(call, 0)));
    if (symbol != "orime_own_lane")
        throw refusal(call, "leave each() or workers() other than at its end", "let every lane return");
    const value_id lane = state.widened(llvm::operand(call, 0), true);
    if (out.code()[lane].op != op::gang_lane || out.code()[lane].immediate != constant_argument(call, 1))
        throw refusal(call, "index a per_lane value with anything but the lane itself",
                      "to reach another lane's, use orime::shared");
    return {};
}

lifted_value lift_call(emission& state, value call) {
    const std::string symbol = llvm::callee_name(call);
    if (is_hint(symbol) || lift_print(state, call)) return {};
    if (symbol.starts_with("orime_")) return lift_marker(state, call, symbol);
    if (symbol.starts_with("llvm.mem")) {
        lift_copy(state, call);
        return {};
    }
    if (symbol.starts_with("llvm.")) return {{lift_extreme(state, call, symbol)}};
    if (!symbol.starts_with(math_prefix)) return {{lift_device_function(state, call)}};
    std::vector<value_id> operands(llvm::GetNumArgOperands(call));
    for (unsigned k = 0; k < operands.size(); ++k) operands[k] = state.number(llvm::operand(call, k));
    return {
        {lift_math(state.out, symbol.substr(math_prefix.size(), symbol.rfind('.') - math_prefix.size()), operands)}};
}

lifted_value translate(emission& state, value instruction) {
    if (llvm::is_pointer(instruction)) return lift_pointer(state, instruction);
    switch (llvm::opcode_of(instruction)) {
    case opcode::load: return lift_load(state, instruction);
    case opcode::store: lift_store(state, instruction); return {};
    case opcode::atomic_rmw:
    case opcode::cmpxchg: return lift_atomic(state, instruction);
    case opcode::call: return lift_call(state, instruction);
    default: return lift_arithmetic(state, instruction);
    }
}

} // namespace

void lift_instruction(emission& state, value instruction) {
    state.move_to(instruction);
    lifted_value made = translate(state, instruction);
    state.values[instruction] = std::move(made);
}

} // namespace orime::lifter
