#include "lifter/emit/writer.hpp"

namespace orime::lifter {

value_id writer::append(ir::statement next) {
    next.site = site_;
    code_.statements.push_back(next);
    return code_.size() - 1;
}

std::size_t writer::declare(const ir::parameter& added) {
    code_.parameters.push_back(added);
    return code_.parameters.size() - 1;
}

value_id writer::leaf(op code, number_type type, std::uint64_t immediate) {
    const auto [entry, is_new] = leaves_.try_emplace({code, type, immediate});
    if (is_new) entry->second = append({.op = code, .type = type, .immediate = immediate});
    return entry->second;
}

value_id writer::constant(number_type type, std::uint64_t bits) {
    return leaf(op::constant, type, bits & (UINT64_MAX >> (64 - 8 * ir::size_of(type))));
}

value_id writer::convert(value_id given, number_type to) {
    const ir::statement source = code_[given];
    if (source.type == to) return given;
    const bool are_integers = !ir::is_floating(source.type) && !ir::is_floating(to) && to != number_type::boolean;
    if (are_integers && source.op == op::constant) {
        const std::size_t spare = ir::is_signed(source.type) ? 64 - 8 * ir::size_of(source.type) : 0;
        return constant(to, detail::to_bits(detail::from_bits<std::int64_t>(source.immediate << spare) >> spare));
    }
    const bool undoes =
        source.op == op::convert && type(source.operands[0]) == to && source.type != number_type::boolean;
    if (are_integers && undoes && ir::size_of(source.type) >= ir::size_of(to)) return source.operands[0];
    return emit(op::convert, to, given);
}

value_id writer::reinterpret(value_id given, number_type to) {
    const ir::statement source = code_[given];
    if (ir::is_floating(source.type) == ir::is_floating(to)) return convert(given, to);
    if (source.op == op::constant) return constant(to, source.immediate);
    if (source.op == op::bit_cast) return convert(source.operands[0], to);
    return emit(op::bit_cast, to, given);
}

value_id writer::select(value_id condition, value_id a, value_id b) {
    return a == b ? a : emit(op::select, type(a), condition, a, convert(b, type(a)));
}

value_id writer::sum(value_id a, value_id b) {
    if (a == no_value || b == no_value) return std::max(a, b);
    return emit(op::add, number_type::i64, a, b);
}

value_id writer::scaled(value_id given, std::int64_t factor) {
    return given == no_value || factor == 1 ? given : emit(op::multiply, number_type::i64, given, index(factor));
}

value_id writer::open(op code, value_id a, value_id b, value_id c) {
    ++depth_;
    return emit(code, number_type::i64, a, b, c);
}

void writer::close() {
    --depth_;
    emit(op::end, number_type::boolean);
}

} // namespace orime::lifter
