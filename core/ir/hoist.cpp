// Hoists loop-invariant loads, which a device's compiler does not do under a condition, even an invariant one.
#include "core/ir/analysis.hpp"
#include "core/ir/passes.hpp"

#include <algorithm>
#include <map>

namespace orime::detail::ir {
namespace {

/// Marks the loop-invariant values in `loop`, and the `if_true` and `end` of each invariant condition.
per_value<bool> find_invariants(const function& code, value_id loop, const per_value<value_id>& end_of) {
    const per_value<bool> is_variable = find_variables(code);
    per_value<bool> invariant(code);
    const auto is_invariant = [&](value_id id) {
        return id == no_value || (id < loop ? !is_variable[id] : invariant[id]);
    };
    for (value_id id = loop + 1; id < end_of[loop]; ++id) {
        const statement& next = code[id];
        const bool has_invariant_operands = std::ranges::all_of(next.operands, is_invariant);
        if (next.op == opcode::if_true && has_invariant_operands)
            invariant[id] = invariant[end_of[id]] = true;
        else if (opens_body(next.op))
            id = end_of[id];
        else if (is_pure(next.op))
            invariant[id] = has_invariant_operands && !is_variable[id] &&
                            (next.op != opcode::load || !code.parameters[next.immediate].written);
    }
    return invariant;
}

} // namespace

function hoist_loads(const function& code) {
    constexpr std::size_t max_loads = 16; // Each hoisted value holds registers for the whole loop.
    const auto loop = static_cast<value_id>(std::ranges::find(code.statements, opcode::forever, &statement::op) -
                                            code.statements.begin());
    const per_value<value_id> end_of = find_ends(code);
    const per_value<bool> invariant = find_invariants(code, loop, end_of);

    function result{code.parameters, {}};
    per_value<value_id> new_id(code);
    const auto append = [&](const statement& next) {
        result.statements.push_back(next);
        return result.size() - 1;
    };
    const auto copy = [&](value_id id) {
        statement next = code[id];
        rename_operands(next, new_id);
        return new_id[id] = append(next);
    };

    for (value_id id = 0; id < loop; ++id) copy(id);
    std::map<value_id, value_id> variables;
    for (value_id id = loop; id < end_of[loop] && variables.size() < max_loads; ++id)
        if (invariant[id] && code[id].op == opcode::load) variables[id] = append({opcode::constant, code[id].type});
    for (value_id id = loop; id < end_of[loop]; ++id) {
        if (invariant[id]) copy(id);
        if (variables.contains(id)) append({opcode::assign, code[id].type, {variables[id], new_id[id], no_value}});
    }
    for (value_id id = loop; id < code.size(); ++id) new_id[id] = variables.contains(id) ? variables[id] : copy(id);
    return simplify(result);
}

} // namespace orime::detail::ir
