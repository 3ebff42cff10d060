#include "core/ir/gang_rules.hpp"

#include "core/ir/analysis.hpp"

#include <orime/error.hpp>

#include <map>

namespace orime::detail::ir {
namespace {

void check_nesting(const function& code, const std::vector<value_id>& levels, opcode opener) {
    const bool in_place = opener == opcode::each_worker_lane
                              ? !levels.empty() && code[levels.back()].op == opcode::each_worker
                              : levels.empty();
    if (!in_place)
        throw kernel_error("each, workers, a reduction over lanes or orime::shared stands inside another each, or is "
                           "the gang's inside workers; a lane cannot start others, and a worker has its own each");
}

void check_own_lane(const function& code, const statement& use) {
    const statement& given = code[use.operands[0]];
    if (given.op != opcode::gang_lane || given.immediate != code[use.operands[1]].immediate)
        throw kernel_error("a per_lane value is indexed with something other than the lane itself; "
                           "to reach another lane's, use orime::shared");
}

} // namespace

void check_gang_rules(const function& code) {
    const per_value<value_id> end_of = find_ends(code);
    std::vector<value_id> levels;
    std::map<std::uint64_t, value_id> declared_at;
    for (value_id id = 0; id < code.size(); ++id) {
        const statement& next = code[id];
        if (spreads_lanes(next.op)) {
            check_nesting(code, levels, next.op);
            levels.push_back(id);
        }
        if (next.op == opcode::own_lane) check_own_lane(code, next);
        if (next.op == opcode::declare) declared_at[next.immediate] = id;
        if (levels.empty()) continue;

        const bool assigns_outer = next.op == opcode::assign && next.operands[0] < levels.back() &&
                                   code[next.operands[0]].detail != per_lane_mark;
        const bool stores_outer = next.op == opcode::store &&
                                  code.parameters[next.immediate].kind == parameter_kind::local &&
                                  declared_at[next.immediate] < levels.back();
        if (assigns_outer || stores_outer)
            throw kernel_error("a variable from outside each or workers is assigned inside, where every lane would "
                               "change its own copy; use orime::per_lane, orime::shared or gang.sum");
        if (end_of[levels.back()] == id) levels.pop_back();
    }
}

} // namespace orime::detail::ir
