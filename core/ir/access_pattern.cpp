#include "core/ir/access_pattern.hpp"

#include "core/ir/analysis.hpp"
#include "core/ir/fields.hpp"

#include <algorithm>

namespace orime::detail::ir {
namespace {

/// How a value changes when one loop's index grows by one.
enum class change { none, unit, any };

change propagate(const statement& next, const per_value<change>& of) {
    const auto operand = [&](std::size_t k) {
        return next.operands[k] == no_value ? change::none : of[next.operands[k]];
    };
    const change most = std::max({operand(0), operand(1), operand(2)});
    switch (next.op) {
    case opcode::copy:
    case opcode::convert:
    case opcode::negate:
    case opcode::add:
    case opcode::subtract: return most;
    // An index that is clamped, wrapped or divided by a constant stays almost contiguous.
    case opcode::select: return std::max(operand(1), operand(2));
    case opcode::divide:
    case opcode::remainder:
    case opcode::shift_right:
    case opcode::bit_and: return operand(1) == change::none ? most : change::any;
    case opcode::for_each: return operand(0);
    default: return most == change::none ? change::none : change::any;
    }
}

/// Follows the lane's index or, if `lane_parameter` is negative, the indices of the sequential loops.
per_value<change> find_changes(const function& body, int lane_parameter) {
    const bool sequential = lane_parameter < 0;
    const bool has_gangs = std::ranges::any_of(body.statements, spreads_lanes, &statement::op);
    const auto is_followed = [&](const statement& next) {
        if (sequential) return next.op == opcode::for_each;
        if (has_gangs) return next.op == opcode::gang_lane && next.immediate == 0;
        return next.op == opcode::parameter && static_cast<int>(next.immediate) == lane_parameter;
    };
    per_value<change> of(body);
    for (bool again = true; std::exchange(again, false);) {
        const auto raise = [&](value_id id, change least) {
            again |= of[id] < least;
            of[id] = std::max(of[id], least);
        };
        std::vector<value_id> open;
        for (value_id id = 0; id < body.size(); ++id) {
            const statement& next = body[id];
            if (opens_body(next.op)) open.push_back(id);
            if (next.op == opcode::end) open.pop_back();
            if (next.op == opcode::assign) {
                const auto repeats_it = [&](value_id opener) {
                    return opener > next.operands[0] && is_loop(body[opener].op);
                };
                raise(next.operands[0], of[next.operands[1]]);
                if (sequential && std::ranges::any_of(open, repeats_it)) raise(next.operands[0], change::unit);
            } else if (is_followed(next)) {
                raise(id, change::unit);
            } else {
                raise(id, propagate(next, of));
            }
        }
    }
    return of;
}

index_stride::kind classify(change across_lanes, change in_sequence, device_kind device) {
    using kind = index_stride::kind;
    if (device == device_kind::cpu && in_sequence != change::none && across_lanes != change::none)
        return in_sequence == change::unit ? kind::contiguous : kind::scattered;
    if (across_lanes != change::none) return across_lanes == change::unit ? kind::contiguous : kind::scattered;
    if (in_sequence == change::any) return device == device_kind::cpu ? kind::scattered : kind::uniform;
    return in_sequence == change::unit ? kind::inner : kind::uniform;
}

} // namespace

access_pattern find_access_pattern(const function& body, int array, int lane_parameter, device_kind kind) {
    const per_value<change> across_lanes = find_changes(body, lane_parameter);
    const per_value<change> in_sequence = find_changes(body, -1);
    const per_value<std::uint64_t> sample = sample_values(body, 1);
    const per_value<bool> is_variable = find_variables(body);

    access_pattern sites;
    std::vector<opcode> innermost_loop{opcode::end};
    for (const statement& next : body.statements) {
        if (opens_body(next.op)) innermost_loop.push_back(is_loop(next.op) ? next.op : innermost_loop.back());
        if (next.op == opcode::end) innermost_loop.pop_back();
        // On a CPU, `each` is the vector loop, so the sequential loops around it do not separate neighbouring accesses.
        const bool lanes_are_fastest = kind == device_kind::cpu && spreads_lanes(innermost_loop.back());
        if (!accesses_array(next.op) || static_cast<int>(next.immediate) != array) continue;
        access_site site{{}, false};
        const bool is_row = body.parameters[next.immediate].element == nullptr;
        for (const value_id subscript :
             is_row ? std::vector{next.operands[0]} : subscripts_of(body, body[next.operands[0]])) {
            const value_id index = is_row ? subscript : body[subscript].operands[1];
            index_stride motion{
                classify(across_lanes[index], lanes_are_fastest ? change::none : in_sequence[index], kind)};
            if (body[index].op == opcode::constant && !is_variable[index])
                motion = {index_stride::kind::constant, from_bits<std::int64_t>(body[index].immediate)};
            if (motion.how == index_stride::kind::scattered) motion.value = from_bits<std::int64_t>(sample[subscript]);
            site.in_loop |= in_sequence[index] != change::none;
            site.indices.push_back(motion);
        }
        auto same = std::ranges::find(sites, site.indices, &access_site::indices);
        if (same == sites.end()) same = sites.insert(same, site);
        (next.op == opcode::load ? same->read : same->written) |= fields_of(body, next);
    }
    return sites;
}

} // namespace orime::detail::ir
