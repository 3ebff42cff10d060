#include "core/ir/shared_scratch.hpp"

#include <set>

namespace orime::detail::ir {
namespace {

/// Says how a value depends on the loop's indices.
enum class variation { none, through_data, direct };

per_value<variation> find_variation(const function& body, int rank) {
    per_value<variation> of(body);
    for (bool again = true; std::exchange(again, false);) {
        const auto raise = [&](value_id id, variation least) {
            again |= std::exchange(of[id], std::max(of[id], least)) < least;
        };
        std::vector<value_id> open;
        value_id closed = no_value;
        for (value_id id = 0; id < body.size(); ++id) {
            const statement& next = body[id];
            variation most = next.op == opcode::otherwise ? of[closed] : variation::none;
            for (const value_id operand : next.operands)
                if (operand != no_value) most = std::max(most, of[operand]);
            if (next.op == opcode::parameter && next.immediate <= to_bits(rank)) most = variation::direct;
            if (next.op == opcode::load) most = std::min(most, variation::through_data);
            if (next.op == opcode::atomic || (next.op == opcode::load && body.parameters[next.immediate].written))
                most = std::max(most, variation::through_data);
            raise(id, most);

            // A search can find a place for each iteration by its conditions alone.
            for (const value_id opener : open) {
                if (next.op == opcode::assign && opener > next.operands[0]) raise(next.operands[0], of[opener]);
                if (next.op == opcode::break_unless && opener == open.back()) raise(opener, most);
            }
            if (next.op == opcode::assign) raise(next.operands[0], most);
            if (opens_body(next.op)) open.push_back(id);
            if (next.op != opcode::end) continue;
            closed = open.back();
            open.pop_back();
        }
    }
    return of;
}

} // namespace

std::optional<std::size_t> find_shared_scratch(const function& body, int rank) {
    const per_value<variation> of = find_variation(body, rank);
    std::set<std::size_t> stored;
    std::vector<variation> conditions{variation::none};
    for (value_id id = 0; id < body.size(); ++id) {
        const statement& next = body[id];
        if (opens_body(next.op)) conditions.push_back(std::max(conditions.back(), of[id]));
        if (next.op == opcode::end) conditions.pop_back();
        if (next.op != opcode::load && next.op != opcode::store) continue;
        // A condition on the indices may single out one iteration, as i == 0 does.
        if (is_internal_array(body.parameters[next.immediate].kind) || of[next.operands[0]] != variation::none ||
            conditions.back() == variation::direct)
            continue;
        if (next.op == opcode::load ? stored.contains(next.immediate)
                                    : conditions.back() == variation::none && of[next.operands[1]] != variation::none)
            return next.immediate;
        if (next.op == opcode::store) stored.insert(next.immediate);
    }
    return {};
}

} // namespace orime::detail::ir
