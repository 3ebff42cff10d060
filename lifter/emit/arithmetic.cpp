#include "lifter/emit/arithmetic.hpp"

#include "lifter/emit/bytes.hpp"
#include "lifter/emit/places.hpp"
#include "lifter/llvm/location.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

const std::map<opcode, op> binary_operations{
    {opcode::add, op::add},          {opcode::fadd, op::add},         {opcode::sub, op::subtract},
    {opcode::fsub, op::subtract},    {opcode::mul, op::multiply},     {opcode::fmul, op::multiply},
    {opcode::udiv, op::divide},      {opcode::sdiv, op::divide},      {opcode::fdiv, op::divide},
    {opcode::urem, op::remainder},   {opcode::srem, op::remainder},   {opcode::shl, op::shift_left},
    {opcode::lshr, op::shift_right}, {opcode::ashr, op::shift_right}, {opcode::bit_and, op::bit_and},
    {opcode::bit_or, op::bit_or},    {opcode::bit_xor, op::bit_xor}};

/// Returns the type of a number, or of a vector's numbers.
llvm::type lane_type(value given) {
    llvm::type own = llvm::TypeOf(given);
    return llvm::GetTypeKind(own) == llvm::type_kind::vector ? llvm::GetElementType(own) : own;
}

op test_of(value comparison) {
    constexpr std::array tests{op::equal,      op::not_equal, op::greater,       op::greater_equal, op::less,
                               op::less_equal, op::greater,   op::greater_equal, op::less,          op::less_equal};
    return tests[static_cast<std::size_t>(llvm::GetICmpPredicate(comparison)) -
                 static_cast<std::size_t>(llvm::comparison::eq)];
}

/// The bits of a predicate say whether it holds for equal, greater, less and unordered numbers.
value_id compare_reals(writer& out, unsigned predicate, value_id a, value_id b) {
    constexpr std::array tests{op::equal, op::greater, op::greater_equal, op::less, op::less_equal};
    if (predicate == 14) return out.compare(op::not_equal, a, b);
    if (predicate >= 8) return out.negation(compare_reals(out, 15 - predicate, a, b));
    if (predicate == 7) return out.apply(op::bit_and, out.compare(op::equal, a, a), out.compare(op::equal, b, b));
    if (predicate == 6) return out.apply(op::bit_or, out.compare(op::less, a, b), out.compare(op::greater, a, b));
    return predicate == 0 ? out.constant(number_type::boolean, 0) : out.compare(tests[predicate - 1], a, b);
}

value_id combine_integers(emission& state, value instruction, value_id a, value_id b) {
    writer& out = state.out;
    const opcode operation = llvm::opcode_of(instruction);
    const unsigned bits = llvm::bits_in(lane_type(instruction));
    const op code = binary_operations.at(operation);
    if (bits == 1 && code == op::bit_xor && b == out.constant(number_type::boolean, 1)) return out.negation(a);
    if (operation >= opcode::bit_and && (bits == 1 || bits >= 32)) return out.apply(code, a, b);
    const bool cannot_overflow =
        code <= op::multiply && (bits == 32 || bits == 64) && state.facts.without_signed_overflow.contains(instruction);
    if (cannot_overflow || operation == opcode::sdiv || operation == opcode::srem || operation == opcode::ashr)
        return state.narrowed(out.apply(code, state.as_signed(a, bits), state.as_signed(b, bits)), bits);
    return state.narrowed(out.apply(code, state.as_unsigned(a, bits), state.as_unsigned(b, bits)), bits);
}

/// Computes one number of the result, from the matching numbers of the operands.
value_id compute(emission& state, value instruction, const std::array<value_id, 3>& operands) {
    writer& out = state.out;
    const auto [a, b, c] = operands;
    const opcode operation = llvm::opcode_of(instruction);
    if (operation == opcode::select) return out.select(a, b, c);
    const number_type type = type_for(lane_type(instruction));
    const unsigned bits = llvm::bits_in(lane_type(instruction));
    const unsigned given_bits = llvm::bits_in(lane_type(llvm::operand(instruction, 0)));
    switch (operation) {
    case opcode::fneg: return out.emit(op::negate, type, a);
    case opcode::frem:
        return out.append(
            {op::device_function, type, operands, static_cast<std::uint64_t>(detail::device_function::fmod)});
    case opcode::fcmp: return compare_reals(out, llvm::GetFCmpPredicate(instruction), a, b);
    case opcode::icmp:
        if (llvm::GetICmpPredicate(instruction) >= llvm::comparison::sgt)
            return out.compare(test_of(instruction), state.as_signed(a, given_bits), state.as_signed(b, given_bits));
        if (given_bits >= 32 && test_of(instruction) >= op::equal) return out.compare(test_of(instruction), a, b);
        return out.compare(test_of(instruction), state.as_unsigned(a, given_bits), state.as_unsigned(b, given_bits));
    case opcode::trunc: return state.narrowed(a, bits);
    case opcode::zext:
    case opcode::ui_to_fp: return out.convert(given_bits < 32 ? a : state.as_unsigned(a, given_bits), type);
    case opcode::sext:
        return state.narrowed(
            out.convert(state.as_signed(a, given_bits), bits <= 32 ? number_type::i32 : number_type::i64), bits);
    case opcode::si_to_fp: return out.convert(state.as_signed(a, given_bits), type);
    case opcode::fp_to_ui: return state.narrowed(state.as_unsigned(a, bits), bits);
    case opcode::fp_to_si:
        return state.narrowed(out.convert(a, bits <= 32 ? number_type::i32 : number_type::i64), bits);
    case opcode::fp_trunc:
    case opcode::fp_ext: return out.convert(a, type);
    default: break;
    }
    return ir::is_floating(type) ? out.apply(binary_operations.at(operation), a, b)
                                 : combine_integers(state, instruction, a, b);
}

lifted_value compute_each_part(emission& state, value instruction) {
    std::vector<lifted_value> operands;
    for (value next : llvm::operands_of(instruction)) operands.push_back(state.of(next));
    lifted_value made;
    for (std::size_t k = 0; k < operands.back().parts.size(); ++k) {
        std::array<value_id, 3> numbers{no_value, no_value, no_value};
        std::ranges::transform(operands, numbers.begin(),
                               [&](const lifted_value& each) { return each.parts[each.parts.size() == 1 ? 0 : k]; });
        made.parts.push_back(compute(state, instruction, numbers));
    }
    return made;
}

/// Arithmetic that cannot overflow gives the same in 64 bits, where compilers see that a[i + 1] lies next to a[i].
void add_wide_twins(emission& state, value instruction, lifted_value& made) {
    const opcode operation = llvm::opcode_of(instruction);
    value first = llvm::operand(instruction, 0);
    const lifted_value source = state.of(first);
    if (operation == opcode::sext || operation == opcode::zext) {
        const value_id twin = operation == opcode::sext ? source.wide_signed : source.wide_unsigned;
        if (twin != no_value && llvm::bits_in(llvm::TypeOf(instruction)) == 64)
            made = {{twin}};
        else
            made.wide_signed = twin;
    } else if (operation == opcode::trunc) {
        const bool is_lane =
            state.out.code()[source.parts[0]].op == op::gang_lane && llvm::bits_in(llvm::TypeOf(instruction)) >= 16;
        if (is_lane) made.wide_signed = made.wide_unsigned = source.parts[0];
    } else if (operation <= opcode::mul && state.facts.without_signed_overflow.contains(instruction)) {
        value second = llvm::operand(instruction, 1);
        if (source.wide_signed != no_value || state.of(second).wide_signed != no_value)
            made.wide_signed = state.out.apply(binary_operations.at(operation), state.widened(first, true),
                                               state.widened(second, true));
    }
}

lifted_value recast(emission& state, value instruction) {
    value source = llvm::operand(instruction, 0);
    if (llvm::bits_in(lane_type(source)) % 8 != 0 || llvm::bits_in(lane_type(instruction)) % 8 != 0)
        throw refusal(instruction, "pack a vector of conditions",
                      "write it in plain C++; for Eigen, define EIGEN_DONT_VECTORIZE");
    const std::vector<value_id> parts = state.of(source).parts;
    std::vector<piece> pieces;
    for (const llvm::leaf& part : llvm::leaves_of(llvm::TypeOf(source)))
        pieces.push_back({part.offset, llvm::bits_in(part.own) / 8, parts[pieces.size()]});
    lifted_value made;
    for (const llvm::leaf& part : llvm::leaves_of(llvm::TypeOf(instruction)))
        made.parts.push_back(extract(state.out, pieces, part.offset, llvm::bits_in(part.own) / 8, type_for(part.own)));
    return made;
}

/// Handles extractvalue and insertvalue.
lifted_value reach_member(emission& state, value instruction) {
    std::vector<value_id> parts = state.of(llvm::operand(instruction, 0)).parts;
    auto first = parts.begin();
    llvm::type inside = llvm::TypeOf(llvm::operand(instruction, 0));
    for (const unsigned member : std::span(llvm::GetIndices(instruction), llvm::GetNumIndices(instruction))) {
        for (unsigned k = 0; k < member; ++k) first += llvm::count_leaves(llvm::member_type(inside, k));
        inside = llvm::member_type(inside, member);
    }
    if (llvm::opcode_of(instruction) == opcode::extract_value) return {{first, first + llvm::count_leaves(inside)}};
    std::ranges::copy(state.of(llvm::operand(instruction, 1)).parts, first);
    return {parts};
}

lifted_value move_lanes(emission& state, value instruction) {
    writer& out = state.out;
    std::vector<value_id> parts = state.of(llvm::operand(instruction, 0)).parts;
    if (llvm::opcode_of(instruction) == opcode::shuffle_vector) {
        std::ranges::copy(state.of(llvm::operand(instruction, 1)).parts, std::back_inserter(parts));
        lifted_value made;
        for (unsigned k = 0; k < llvm::GetVectorSize(llvm::TypeOf(instruction)); ++k)
            made.parts.push_back(parts[detail::to_bits(std::max(0, llvm::GetMaskValue(instruction, k)))]);
        return made;
    }
    const bool inserts = llvm::opcode_of(instruction) == opcode::insert_element;
    value lane = llvm::operand(instruction, inserts ? 2 : 1);
    const auto if_chosen = [&](std::int64_t k, value_id then, value_id otherwise) {
        if (const std::optional<std::int64_t> known = llvm::integer_in(lane)) return *known == k ? then : otherwise;
        return out.select(out.compare(op::equal, state.widened(lane, false), out.index(k)), then, otherwise);
    };
    value_id found = parts[0];
    for (std::int64_t k = 0; value_id & part : parts) {
        if (inserts)
            part = if_chosen(k++, state.number(llvm::operand(instruction, 1)), part);
        else
            found = if_chosen(k++, part, found);
    }
    return {inserts ? parts : std::vector{found}};
}

/// Handles the comparison of two pointers, their difference, and the address of one.
std::optional<value_id> measure_pointers(emission& state, value instruction) {
    const opcode operation = llvm::opcode_of(instruction);
    std::vector<value> pointers = llvm::operands_of(instruction);
    if (operation == opcode::sub && std::ranges::count(pointers, opcode::ptr_to_int, llvm::opcode_of) == 2)
        for (value& next : pointers) next = llvm::operand(next, 0);
    if (!llvm::is_pointer(pointers[0])) return {};

    llvm::type own = llvm::TypeOf(instruction);
    if (const std::optional<host_id> known = state.facts.uniform_value(instruction))
        return state.captures.number(*known, type_for(own), state.facts.pointers.name_of(pointers[0]));
    if (operation == opcode::ptr_to_int) return state.narrowed(address_of(state, pointers[0]), llvm::bits_in(own));
    const auto [first, second] = addresses_of(state, pointers[0], pointers[1]);
    if (operation == opcode::icmp) return state.out.compare(test_of(instruction), first, second);
    return state.narrowed(state.out.apply(op::subtract, first, second), llvm::bits_in(own));
}

} // namespace

lifted_value lift_arithmetic(emission& state, value instruction) {
    const opcode operation = llvm::opcode_of(instruction);
    switch (operation) {
    case opcode::freeze: return state.of(llvm::operand(instruction, 0));
    case opcode::bit_cast: return recast(state, instruction);
    case opcode::extract_value:
    case opcode::insert_value: return reach_member(state, instruction);
    case opcode::extract_element:
    case opcode::insert_element:
    case opcode::shuffle_vector: return move_lanes(state, instruction);
    default: break;
    }
    const bool is_known = (operation >= opcode::add && operation <= opcode::bit_xor) || operation == opcode::fneg ||
                          (operation >= opcode::trunc && operation <= opcode::select);
    if (!is_known)
        throw refusal(instruction, "use a fence, a variable number of arguments or a handler of exceptions",
                      "leave it out: iterations cannot wait for each other, and nothing in a kernel throws");
    if (const std::optional<value_id> found = measure_pointers(state, instruction)) return {{*found}};
    lifted_value made = compute_each_part(state, instruction);
    if (llvm::is_number(llvm::TypeOf(instruction))) add_wide_twins(state, instruction, made);
    return made;
}

} // namespace orime::lifter
