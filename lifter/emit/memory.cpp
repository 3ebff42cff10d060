#include "lifter/emit/memory.hpp"

#include "lifter/emit/bytes.hpp"
#include "lifter/emit/cells.hpp"
#include "lifter/llvm/location.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"

namespace orime::lifter {
namespace {

using detail::atomic_kind;
using llvm::opcode;
using llvm::value;

/// Makes an access at whichever target the pointer has, and returns its result, if `type` says that it has one.
value_id at_target(emission& state, value pointer, std::optional<number_type> type,
                   const std::function<value_id(cells&)>& access) {
    writer& out = state.out;
    const std::vector<target>& targets = state.facts.pointers.targets_of(pointer);
    const bool has_choice = std::ranges::count_if(targets, [](const target& one) { return one.root != 0; }) != 1;
    value_id result = has_choice && type ? out.variable(*type) : no_value;
    for (std::size_t k = 0; k < targets.size(); ++k) {
        if (targets[k].root == 0) continue;
        cells here(state, pointer, k);
        if (!has_choice) return access(here);
        out.open(op::if_true, out.compare(op::equal, state.of(pointer).tag, out.constant(number_type::i32, k)));
        if (const value_id found = access(here); type) out.assign(result, found);
        out.close();
    }
    return result;
}

/// Devices have the most operations for unsigned integers.
value_id update(writer& out, cells& here, atomic_kind kind, value_id operand, value_id expected = no_value) {
    const number_type type = out.type(operand);
    const bool needs_type =
        kind == atomic_kind::min || kind == atomic_kind::max || (kind == atomic_kind::add && ir::is_floating(type));
    const auto passed = [&](value_id given) {
        return needs_type || given == no_value ? given : out.reinterpret(given, ir::unsigned_type(ir::size_of(type)));
    };
    return out.reinterpret(here.update(kind, passed(operand), passed(expected)), type);
}

value_id update(emission& state, value pointer, atomic_kind kind, value_id operand, value_id expected = no_value) {
    return at_target(state, pointer, state.out.type(operand),
                     [&](cells& here) { return update(state.out, here, kind, operand, expected); });
}

value_id lift_update(emission& state, value instruction) {
    using enum llvm::atomic_operation;
    writer& out = state.out;
    const value_id given = state.number(llvm::operand(instruction, 1));
    const number_type without_sign = ir::unsigned_type(ir::size_of(out.type(given)));
    const number_type with_sign = without_sign == number_type::u64   ? number_type::i64
                                  : without_sign == number_type::u32 ? number_type::i32
                                                                     : without_sign;
    const auto apply = [&](atomic_kind kind, value_id operand) {
        return update(state, llvm::operand(instruction, 0), kind, operand);
    };
    switch (llvm::GetAtomicRMWBinOp(instruction)) {
    case exchange: return apply(atomic_kind::exchange, given);
    case add:
    case fadd: return apply(atomic_kind::add, given);
    case sub: return apply(atomic_kind::add, out.apply(op::subtract, out.constant(without_sign, 0), given));
    case fsub: return apply(atomic_kind::add, out.emit(op::negate, out.type(given), given));
    case bit_and: return apply(atomic_kind::bit_and, given);
    case bit_or: return apply(atomic_kind::bit_or, given);
    case bit_xor: return apply(atomic_kind::bit_xor, given);
    case max: return apply(atomic_kind::max, out.convert(given, with_sign));
    case min: return apply(atomic_kind::min, out.convert(given, with_sign));
    case umax: return apply(atomic_kind::max, out.convert(given, without_sign));
    case umin: return apply(atomic_kind::min, out.convert(given, without_sign));
    }
    throw refusal(instruction, "make this kind of atomic update", "use orime::atomic_add and its kin");
}

} // namespace

lifted_value lift_load(emission& state, value load) {
    lifted_value made;
    for (const memory_access& part : accesses_of(load)) {
        const number_type type = *part.type == number_type::boolean ? number_type::u8 : *part.type;
        const value_id found = at_target(state, part.pointer, type, [&](cells& here) {
            if (llvm::GetOrdering(load) == 0 || !here.is_shared_and_written())
                return here.load(part.offset, part.bytes, type);
            return update(state.out, here, atomic_kind::bit_or, state.out.constant(type, 0));
        });
        made.parts.push_back(type == *part.type ? found : state.narrowed(found, 1));
    }
    return made;
}

void lift_store(emission& state, value store) {
    const std::vector<value_id> parts = state.of(llvm::operand(store, 0)).parts;
    auto next = parts.begin();
    for (const memory_access& part : accesses_of(store)) {
        const std::array given{piece{0, part.bytes, *next++}};
        at_target(state, part.pointer, {}, [&](cells& here) {
            if (llvm::GetOrdering(store) != 0 && here.is_shared_and_written())
                return update(state.out, here, atomic_kind::exchange, given[0].value);
            here.store(part.offset, part.bytes, [&](std::int64_t offset, std::int64_t bytes, number_type type) {
                return extract(state.out, given, offset, bytes, type);
            });
            return no_value;
        });
    }
}

void lift_copy(emission& state, value call) {
    writer& out = state.out;
    value source = llvm::operand(call, 1);
    const std::int64_t length = *llvm::integer_in(llvm::operand(call, 2));
    const auto repeated = [&](std::int64_t /*offset*/, std::int64_t bytes, number_type type) {
        const std::uint64_t ones = (UINT64_MAX >> (64 - 8 * bytes)) / 255;
        const std::optional<std::int64_t> known = llvm::integer_in(source);
        if (known) return out.constant(type, ones * (detail::to_bits(*known) & 255));
        const value_id bits = out.apply(op::multiply, out.constant(number_type::u64, ones), state.number(source));
        return out.reinterpret(out.convert(bits, ir::unsigned_type(ir::size_of(type))), type);
    };
    at_target(state, llvm::operand(call, 0), {}, [&](cells& to) {
        if (!llvm::is_pointer(source)) {
            to.store(0, length, repeated);
            return no_value;
        }
        return at_target(state, source, {}, [&](cells& from) {
            to.store(0, length, [&](std::int64_t offset, std::int64_t bytes, number_type type) {
                return from.load(offset, bytes, type);
            });
            return no_value;
        });
    });
}

lifted_value lift_atomic(emission& state, value instruction) {
    writer& out = state.out;
    const auto given = [&](unsigned k) { return llvm::operand(instruction, k); };
    if (llvm::opcode_of(instruction) == opcode::atomic_rmw) return {{lift_update(state, instruction)}};
    if (llvm::opcode_of(instruction) == opcode::cmpxchg) {
        const value_id old =
            update(state, given(0), atomic_kind::compare_exchange, state.number(given(2)), state.number(given(1)));
        return {{old, out.compare(op::equal, old, state.number(given(1)))}};
    }
    const auto kind = static_cast<atomic_kind>(*llvm::integer_in(given(0)));
    const auto type = static_cast<number_type>(*llvm::integer_in(given(1)));
    const number_type bits = ir::unsigned_type(ir::size_of(type));
    const auto typed = [&](unsigned k) { return out.reinterpret(out.convert(state.number(given(k)), bits), type); };
    const value_id old =
        update(state, given(2), kind, typed(3), kind == atomic_kind::compare_exchange ? typed(4) : no_value);
    return {{out.convert(out.reinterpret(old, bits), number_type::u64)}};
}

} // namespace orime::lifter
