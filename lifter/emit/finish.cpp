#include "lifter/emit/finish.hpp"

#include <set>
#include <utility>

namespace orime::lifter {
namespace {

bool is_leaf(const ir::statement& next) { return next.op == op::constant || next.op == op::parameter; }

/// Says how the bodies of a function nest.
struct nesting {
    explicit nesting(const ir::function& code) : parent(code, no_value), end(code, no_value), start(code) {
        std::vector<value_id> open{no_value};
        value_id closed = no_value;
        for (value_id id = 0; id < code.size(); ++id) {
            parent[id] = open.back();
            start[id] = code[id].op == op::otherwise ? closed : id;
            if (ir::opens_body(code[id].op)) open.push_back(id);
            if (code[id].op != op::end) continue;
            end[closed = open.back()] = id;
            open.pop_back();
        }
    }

    [[nodiscard]] bool holds(value_id opener, value_id id) const { return opener == no_value || id < end[opener]; }

    ir::per_value<value_id> parent; ///< The opener of the body that holds a statement.
    ir::per_value<value_id> end;
    ir::per_value<value_id> start; ///< It is the statement itself, except that an `otherwise` starts at its if_true.
};

ir::per_value<bool> find_live(const ir::function& code, const nesting& tree) {
    ir::per_value<std::vector<value_id>> needs(code);
    std::multimap<std::uint64_t, value_id> of_array;
    std::vector<value_id> pending;
    for (value_id id = 0; id < code.size(); ++id) {
        const ir::statement& next = code[id];
        if (next.op == op::assign)
            needs[next.operands[0]].push_back(id);
        else if (next.op == op::break_unless || next.op == op::end)
            needs[tree.parent[id]].push_back(id);
        else if (next.op == op::declare ||
                 (next.op == op::store && code.parameters[next.immediate].kind == parameter_kind::local))
            of_array.emplace(next.immediate, id);
        else if (!ir::is_pure(next.op) && !ir::opens_body(next.op))
            pending.push_back(id);
    }
    ir::per_value<bool> live(code);
    while (!pending.empty()) {
        const value_id id = pending.back();
        pending.pop_back();
        if (id == no_value || live[id]) continue;
        live[id] = true;
        const ir::statement& next = code[id];
        pending.insert(pending.end(), next.operands.begin(), next.operands.end());
        pending.insert(pending.end(), needs[id].begin(), needs[id].end());
        if (!is_leaf(next) && !is_variable(next)) pending.insert(pending.end(), {tree.parent[id], tree.start[id]});
        if (!ir::accesses_array(next.op)) continue;
        while (const auto found = of_array.extract(next.immediate)) pending.push_back(found.mapped());
    }
    return live;
}

class placement {
public:
    explicit placement(const ir::function& code)
        : code_(code), tree_(code), live_(find_live(code, tree_)), first_use_(code, no_value),
          last_use_(code, no_value), declared_before_(code), new_id_(code, no_value), variable_of_(code, no_value),
          made_{code.parameters, {}} {}

    ir::function run() {
        for (value_id id = 0; id < code_.size(); ++id)
            for (const value_id used : code_[id].operands)
                if (live_[id] && used != no_value && std::exchange(last_use_[used], id) == no_value)
                    first_use_[used] = id;
        for (value_id id = 0; id < code_.size(); ++id) {
            if (!live_[id]) continue;
            if (is_leaf(code_[id]))
                new_id_[id] = add(code_[id]);
            else if (is_variable(code_[id]))
                declared_before_[outer_statement(first_use_[id], last_use_[id])].push_back(id);
            else if (!tree_.holds(tree_.parent[id], last_use_[id]))
                declared_before_[outer_statement(id, last_use_[id])].push_back(id);
        }
        for (value_id id = 0; id < code_.size(); ++id)
            if (live_[id] && !is_leaf(code_[id]) && !is_variable(code_[id])) copy(id);
        return std::move(made_);
    }

private:
    /// Returns the statement that holds `first`, in the innermost body that holds both.
    [[nodiscard]] value_id outer_statement(value_id first, value_id last) const {
        while (!tree_.holds(tree_.parent[first], last)) first = tree_.parent[first];
        return tree_.start[first];
    }

    value_id add(const ir::statement& next) {
        made_.statements.push_back(next);
        return made_.size() - 1;
    }

    void copy(value_id id) {
        ir::statement next = code_[id];
        bool is_done = false;
        for (const value_id own : declared_before_[id]) {
            const number_type type = code_[own].type;
            const bool starts_here = next.op == op::assign && next.operands[0] == own && next.operands[1] != own;
            const value_id initial = starts_here ? new_id_[next.operands[1]] : add({op::constant, type});
            const std::uint8_t mark = is_variable(code_[own]) ? code_[own].detail : 0;
            new_id_[own] = variable_of_[own] = add({op::copy, type, {initial, no_value, no_value}, 0, mark, next.site});
            is_done |= starts_here;
        }
        if (is_done) return;
        ir::rename_operands(next, new_id_);
        const value_id made = add(next);
        if (variable_of_[id] == no_value)
            new_id_[id] = made;
        else
            add({op::assign, next.type, {variable_of_[id], made, no_value}, 0, 0, next.site});
    }

    const ir::function& code_;
    nesting tree_;
    ir::per_value<bool> live_;
    ir::per_value<value_id> first_use_;
    ir::per_value<value_id> last_use_;
    ir::per_value<std::vector<value_id>> declared_before_;
    ir::per_value<value_id> new_id_;
    ir::per_value<value_id> variable_of_;
    ir::function made_;
};

} // namespace

ir::function finish_function(const ir::function& written) { return placement(written).run(); }

} // namespace orime::lifter
