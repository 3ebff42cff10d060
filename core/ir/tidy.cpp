// Makes the generated source easier to read. A device's compiler would do all of this too, so it gains no speed.
#include "core/ir/analysis.hpp"
#include "core/ir/passes.hpp"

namespace orime::detail::ir {
namespace {

/// Marks the variables that are assigned in a body other than the one that defines them.
per_value<bool> find_conditional_variables(const function& code) {
    per_value<bool> conditional(code);
    std::vector<value_id> open{no_value};
    for (value_id id = 0; id < code.size(); ++id) {
        if (opens_body(code[id].op)) open.push_back(id);
        if (code[id].op == opcode::end) open.pop_back();
        if (code[id].op == opcode::assign && code[id].operands[0] <= open.back())
            conditional[code[id].operands[0]] = true;
    }
    return conditional;
}

/// Puts all other variables into SSA form: each assignment defines a new value.
function rename_variables(function code) {
    const per_value<bool> conditional = find_conditional_variables(code);
    per_value<value_id> latest(code);
    value_id id = 0;
    for (statement& next : code.statements) {
        const value_id target = next.operands[0];
        rename_operands(next, latest);
        latest[id] = id;
        if (next.op == opcode::assign && !conditional[target]) {
            next = {opcode::copy, next.type, {next.operands[1], no_value, no_value}};
            latest[target] = id;
        }
        ++id;
    }
    return code;
}

/// Removes x + 0 and x * 1 for integers only, because -0.0 + 0.0 is not -0.0.
function drop_identities(function code) {
    const per_value<bool> is_variable = find_variables(code);
    for (statement& next : code.statements) {
        if (is_floating(next.type) || (next.op != opcode::add && next.op != opcode::multiply)) continue;
        const auto is_identity = [&](value_id id) {
            return code[id].op == opcode::constant && !is_variable[id] &&
                   code[id].immediate == (next.op == opcode::add ? 0 : 1);
        };
        const auto [a, b, unused] = next.operands;
        if (is_identity(a) || is_identity(b))
            next = {opcode::copy, next.type, {is_identity(a) ? b : a, no_value, no_value}};
    }
    return code;
}

} // namespace

function tidy(const function& code) { return simplify(drop_identities(simplify(rename_variables(simplify(code))))); }

} // namespace orime::detail::ir
