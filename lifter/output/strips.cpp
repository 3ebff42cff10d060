#include "lifter/output/strips.hpp"

#include "core/ir/analysis.hpp"
#include "lifter/emit/writer.hpp"

#include <utility>

namespace orime::lifter {
namespace {

/// Says how a value changes from one item of a strip to the next.
enum class change { none, by_one, other };

/// A segment is a run of statements between the starts and the ends of the loops that all items share.
struct strip_plan {
    explicit strip_plan(const ir::function& code) : changes(code), is_outside(code), segment(code), is_kept(code) {}

    ir::per_value<change> changes;
    ir::per_value<bool> is_outside; ///< It runs once for the whole strip.
    ir::per_value<int> segment;
    ir::per_value<bool> is_kept; ///< A later segment uses it.
};

change change_of(const ir::function& code, const ir::statement& next, const strip_plan& plan, int rank) {
    if (next.op == op::parameter)
        return next.immediate == 0 || next.immediate == detail::to_bits(rank) ? change::by_one : change::none;
    const auto of = [&](std::size_t k) {
        return next.operands[k] == no_value ? change::none : plan.changes[next.operands[k]];
    };
    const change most = std::max({of(0), of(1), of(2)});
    if (next.op == op::load && code.parameters[next.immediate].written) return change::other;
    if (most != change::by_one) return most;
    const bool keeps_step = next.op == op::convert || (next.op == op::add && of(0) != of(1)) ||
                            (next.op == op::subtract && of(1) == change::none) ||
                            (next.op == op::subscript && of(0) == change::none) ||
                            (next.op == op::field && of(2) == change::none);
    return keeps_step && !ir::is_floating(next.type) ? change::by_one : change::other;
}

std::optional<strip_plan> plan_strips(const ir::function& code, int rank) {
    const ir::per_value<bool> is_variable = ir::find_variables(code);
    strip_plan plan(code);
    int segment = 0;
    int loops = 0;
    int conditions = 0;
    bool has_stored = false;
    for (value_id id = 0; id < code.size(); ++id) {
        const ir::statement& next = code[id];
        // A load must not move ahead of a store, since two arrays may be the same memory.
        plan.changes[id] =
            is_variable[id] || (next.op == op::load && has_stored) ? change::other : change_of(code, next, plan, rank);
        if (ir::is_loop(next.op) && (next.op != op::for_each || conditions > 0 || plan.changes[id] != change::none))
            return {};
        if (next.op == op::print ||
            (ir::accesses_array(next.op) && loops > 0 && plan.changes[next.operands[0]] == change::other))
            return {};
        for (const value_id used : next.operands)
            if (used != no_value && plan.changes[used] == change::other && plan.segment[used] != segment)
                plan.is_kept[used] = true;

        const bool is_border = conditions == 0 && (next.op == op::for_each || next.op == op::end);
        plan.is_outside[id] = is_border || next.op == op::declare ||
                              (conditions == 0 && ir::is_pure(next.op) && plan.changes[id] == change::none);
        (is_border ? loops : conditions) += ir::opens_body(next.op) ? 1 : next.op == op::end ? -1 : 0;
        has_stored = !is_border && (has_stored || next.op == op::store);
        plan.segment[id] = segment += is_border ? 1 : 0;
    }
    return segment == 0 ? std::nullopt : std::optional(std::move(plan));
}

class strip_writer {
public:
    strip_writer(const ir::function& code, const strip_plan& plan)
        : code_(code), plan_(plan), new_id_(code), made_{code.parameters, {}} {}

    ir::function run() {
        for (value_id id = 0; id < code_.size(); ++id) {
            if (!plan_.is_outside[id]) {
                pending_.push_back(id);
                continue;
            }
            if (code_[id].op == op::for_each || code_[id].op == op::end) write_segment();
            new_id_[id] = copy(id);
        }
        write_segment();
        return std::move(made_);
    }

private:
    value_id add(const ir::statement& next) {
        made_.statements.push_back(next);
        return made_.size() - 1;
    }

    /// An index is computed anew at each use, so that the compiler sees its step.
    [[nodiscard]] bool is_index(value_id id) const {
        return plan_.changes[id] == change::by_one && ir::is_pure(code_[id].op);
    }

    value_id copy(value_id id) {
        ir::statement next = code_[id];
        for (value_id& used : next.operands)
            if (used != no_value) used = is_index(used) ? copy(used) : new_id_[used];
        const value_id made = add(next);
        return next.op == op::parameter && is_index(id) ? add({op::add, number_type::i64, {made, lane_, no_value}})
                                                        : made;
    }

    void write_segment() {
        for (const value_id id : pending_)
            if (plan_.is_kept[id])
                new_id_[id] = add({.op = op::copy, .type = code_[id].type, .detail = ir::per_lane_mark});
        add({op::each_lane, number_type::i64});
        lane_ = add({op::gang_lane, number_type::i64});
        for (const value_id id : std::exchange(pending_, {})) {
            if (is_index(id)) continue;
            const value_id made = copy(id);
            if (plan_.is_kept[id])
                add({op::assign, code_[id].type, {new_id_[id], made, no_value}});
            else
                new_id_[id] = made;
        }
        add({op::end, number_type::boolean});
    }

    const ir::function& code_;
    const strip_plan& plan_;
    ir::per_value<value_id> new_id_;
    std::vector<value_id> pending_;
    value_id lane_ = no_value;
    ir::function made_;
};

} // namespace

std::optional<ir::function> to_strips(const ir::function& body, int rank) {
    const std::optional<strip_plan> plan = plan_strips(body, rank);
    return plan ? std::optional(strip_writer(body, *plan).run()) : std::nullopt;
}

} // namespace orime::lifter
