// The calls that kernel values make, passed on to the thread's builder.
#include "core/ir/builder.hpp"

namespace orime::detail::trace {

using ir::builder;

value_id emit(opcode op, number_type type, value_id a, value_id b, value_id c) {
    return builder::active().append({op, type, {a, b, c}});
}

value_id constant(number_type type, std::uint64_t bits) {
    return builder::active().append({.op = opcode::constant, .type = type, .immediate = bits});
}

value_id parameter(parameter_kind kind, number_type type) {
    const auto which = static_cast<std::uint64_t>(builder::active().declare({kind, type}));
    return builder::active().append({.op = opcode::parameter, .type = type, .immediate = which});
}

int array_parameter(number_type type) { return builder::active().declare({parameter_kind::array, type}); }

value_id element(int array, value_id index) {
    const auto which = static_cast<std::size_t>(array);
    const number_type type = builder::active().code().parameters.at(which).type;
    return builder::active().append({opcode::element, type, {index, no_value, no_value}, which});
}

value_id read(value_id source, number_type type) {
    const ir::statement origin = builder::active().definition(source);
    if (origin.op == opcode::element)
        source = builder::active().append({opcode::load, origin.type, {source, no_value, no_value}, origin.immediate});
    return origin.type == type ? source : emit(opcode::convert, type, source);
}

void write(value_id target, value_id source) {
    const ir::statement origin = builder::active().definition(target);
    const bool in_array = origin.op == opcode::element;
    builder::active().append({in_array ? opcode::store : opcode::assign,
                              origin.type,
                              {target, source, no_value},
                              in_array ? origin.immediate : 0});
}

void* allocate_place() { return builder::active().allocate_place(); }

body::body(opcode opener, value_id a, value_id b, value_id c) : opener_(emit(opener, number_type::i64, a, b, c)) {}

body::~body() {
    if (!closed_) builder::note_early_exit();
}

bool body::next() {
    closed_ = !builder::active().continue_body(opener_, runs_++);
    return !closed_;
}

} // namespace orime::detail::trace
