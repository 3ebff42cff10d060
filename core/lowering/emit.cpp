#include "core/lowering/emit.hpp"

#include "core/ir/passes.hpp"

namespace orime::detail {

index_value builtin(opcode which) { return index_value(defined_by{trace::emit(which, number_type::i64)}); }

void synchronise(opcode which) { trace::emit(which, number_type::boolean); }

value_id load(int array, const index_value& index) {
    const value_id place = trace::element(array, index.id());
    return trace::read(place, type_of_value(place));
}

void store(int array, const index_value& index, value_id value) {
    trace::write(trace::element(array, index.id()), value);
}

value_id atomic(atomic_kind kind, int array, const index_value& index, value_id value) {
    return trace::atomic(kind, type_of_value(value), trace::element(array, index.id()), value);
}

number_type type_of_value(value_id value) { return ir::builder::active().definition(value).type; }

value_list make_variables(value_list values) {
    for (value_id& value : values) value = trace::emit(opcode::copy, type_of_value(value), value);
    return values;
}

void assign(const value_list& variables, const value_list& values) {
    for (std::size_t k = 0; k < variables.size(); ++k) trace::write(variables[k], values[k]);
}

value_list call(const ir::function& code, const std::vector<int>& bindings) {
    value_list results;
    ir::per_value<value_id> new_id(code);
    for (value_id id = 0; id < code.size(); ++id) {
        ir::statement next = code[id];
        if (next.op == opcode::declare || next.op == opcode::own_lane || next.op == opcode::in_bounds) continue;
        ir::rename_operands(next, new_id);
        if (next.op == opcode::parameter)
            next = {opcode::copy, next.type, {bindings[next.immediate], no_value, no_value}};
        else if (next.op == opcode::result)
            next.op = opcode::copy;
        else if (ir::accesses_array(next.op))
            next.immediate = static_cast<std::uint64_t>(bindings[next.immediate]);
        new_id[id] = ir::builder::active().append(next);
        if (code[id].op == opcode::result) results.push_back(new_id[id]);
    }
    return results;
}

} // namespace orime::detail
