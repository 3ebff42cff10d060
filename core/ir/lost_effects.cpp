#include "core/ir/lost_effects.hpp"

#include "core/ir/analysis.hpp"

namespace orime::detail::ir {
namespace {

void refuse_empty_branches(const function& trace) {
    const auto is = [&](value_id id, opcode op) { return id < trace.size() && trace[id].op == op; };
    for (value_id id = 0; id < trace.size(); ++id)
        if (is(id, opcode::if_true) && is(id + 1, opcode::end) &&
            (!is(id + 2, opcode::otherwise) || is(id + 3, opcode::end)))
            throw kernel_error("the body of an orime::when does nothing that a device can do; a kernel cannot set a "
                               "global or throw, so return the condition to a reduction such as op::logical_or");
}

/// Maps each value to the last statement that reads it on the way to a store, a result or an atomic.
per_value<value_id> find_last_useful_reads(const function& trace) {
    const per_value<value_id> end_of = find_ends(trace);
    per_value<value_id> last_read(trace, no_value);
    per_value<bool> is_useful(trace);
    for (bool again = true; std::exchange(again, false);) {
        for (value_id id = trace.size() - 1; id >= 0; --id) {
            const statement& next = trace[id];
            const bool is_assignment = next.op == opcode::assign;
            bool matters = is_assignment ? last_read[next.operands[0]] != no_value
                                         : !is_pure(next.op) || last_read[id] != no_value;
            if (next.op == opcode::end) matters = false;
            if (opens_body(next.op)) {
                matters = false;
                for (value_id inner = id + 1; inner < end_of[id] && !matters; ++inner) matters = is_useful[inner];
            }
            if (!matters || is_useful[id]) continue;
            is_useful[id] = true;
            again = true;
            for (const value_id operand : std::span(next.operands).subspan(is_assignment ? 1 : 0))
                if (operand != no_value) last_read[operand] = std::max(last_read[operand], id);
        }
    }
    return last_read;
}

/// Returns how many copies deep a parameter still counts as the kernel's argument. The library's call copies it twice,
/// and a kernel that takes it by value once more. That third copy counts only for a scalar: a user who takes a plain
/// number by value expects a private copy.
int copies_of_argument(const parameter& argument) { return argument.kind == parameter_kind::scalar ? 3 : 2; }

void refuse_stores_to_arguments(const function& trace, int first_argument) {
    per_value<int> copies_left(trace, -1);
    // The first position from which a read could see an assignment: the assignment itself, or the loop around it.
    per_value<value_id> changes_at(trace, no_value);
    std::vector<value_id> changed;
    std::vector<value_id> open;
    for (value_id id = 0; id < trace.size(); ++id) {
        const statement& next = trace[id];
        const value_id target = next.operands[0];
        if (opens_body(next.op)) open.push_back(id);
        if (next.op == opcode::end) open.pop_back();
        if (next.op == opcode::parameter && next.immediate >= to_bits(first_argument))
            copies_left[id] = copies_of_argument(trace.parameters[next.immediate]);
        if (next.op == opcode::copy) copies_left[id] = copies_left[target] - 1;
        if (next.op != opcode::assign || copies_left[target] < 0 || changes_at[target] != no_value) continue;
        const auto loop = std::ranges::find_if(open, [&](value_id at) { return at > target && is_loop(trace[at].op); });
        changes_at[target] = loop == open.end() ? id : *loop;
        changed.push_back(target);
    }
    if (changed.empty()) return;
    const per_value<value_id> last_read = find_last_useful_reads(trace);
    if (std::ranges::any_of(changed, [&](value_id variable) { return last_read[variable] <= changes_at[variable]; }))
        throw kernel_error(
            "it assigns to a number or a scalar argument, of which each iteration has its own copy, so the value "
            "is lost; return the value to a reduction, or store it in an array");
}

} // namespace

void refuse_lost_effects(const function& trace, int first_argument) {
    refuse_empty_branches(trace);
    refuse_stores_to_arguments(trace, first_argument);
}

} // namespace orime::detail::ir
