#include "core/ir/analysis.hpp"
#include "core/ir/passes.hpp"

namespace orime::detail::ir {
namespace {

function drop_dead_values(const function& code) {
    per_value<bool> live(code);
    for (value_id id = code.size() - 1; id >= 0; --id) {
        if (is_pure(code[id].op) && !live[id]) continue;
        live[id] = true;
        for (const value_id operand : code[id].operands)
            if (operand != no_value) live[operand] = true;
    }

    function kept{code.parameters, {}};
    per_value<value_id> new_id(code);
    for (value_id id = 0; id < code.size(); ++id) {
        if (!live[id]) continue;
        new_id[id] = kept.size();
        rename_operands(kept.statements.emplace_back(code[id]), new_id);
    }
    return kept;
}

bool names_parameter(opcode op) { return op == opcode::parameter || accesses_array(op); }

} // namespace

function skip_copies(function code) {
    const per_value<bool> is_variable = find_variables(code);
    per_value<value_id> original(code);
    value_id id = 0;
    for (statement& next : code.statements) {
        rename_operands(next, original);
        // Loads and stores already name their array, so an `element` is now only a copy of its index.
        if (next.op == opcode::element) next = {opcode::copy, number_type::i64, {next.operands[0], no_value, no_value}};
        const bool needless = next.op == opcode::copy && !is_variable[id] && !is_variable[next.operands[0]];
        original[id] = needless ? next.operands[0] : id;
        ++id;
    }
    return code;
}

function simplify(const function& code) {
    function result = drop_dead_values(skip_copies(code));
    for (const statement& next : result.statements) {
        if (!names_parameter(next.op)) continue;
        parameter& used = result.parameters[next.immediate];
        used.read |= next.op != opcode::store;
        used.written |= next.op == opcode::store || next.op == opcode::atomic;
    }
    return result;
}

function drop_unused_parameters(function code) {
    std::vector<parameter> kept;
    std::vector<std::uint64_t> new_position;
    for (const parameter& candidate : code.parameters) {
        new_position.push_back(kept.size());
        if (candidate.read || candidate.written) kept.push_back(candidate);
    }
    for (statement& next : code.statements)
        if (names_parameter(next.op)) next.immediate = new_position[next.immediate];
    code.parameters = std::move(kept);
    return code;
}

} // namespace orime::detail::ir
