#include "core/ir/analysis.hpp"

namespace orime::detail::ir {

per_value<bool> find_variables(const function& code) {
    per_value<bool> is_variable(code);
    for (const statement& next : code.statements)
        if (next.op == opcode::assign) is_variable[next.operands[0]] = true;
    return is_variable;
}

per_value<value_id> find_ends(const function& code) {
    per_value<value_id> end_of(code);
    std::vector<value_id> open;
    for (value_id id = 0; id < code.size(); ++id) {
        if (opens_body(code[id].op)) open.push_back(id);
        if (code[id].op != opcode::end) continue;
        end_of[open.back()] = id;
        open.pop_back();
    }
    return end_of;
}

per_value<int> count_uses(const function& code) {
    per_value<int> uses(code);
    for (const statement& next : code.statements)
        for (const value_id operand : next.operands)
            if (operand != no_value) ++uses[operand];
    return uses;
}

} // namespace orime::detail::ir
