// Finds accesses to neighbouring elements, which a vectoriser merges and may then move past other accesses.
#include "core/ir/analysis.hpp"
#include "core/ir/fields.hpp"
#include "core/runtime/cpu/compiler_risks.hpp"

#include <map>
#include <set>

namespace orime::detail::ir {
namespace {

/// Identifies the accesses to one array whose indices differ only by constants.
using access_family = std::pair<std::uint64_t, std::uint64_t>;

struct sampled_access {
    access_family family;
    std::uint64_t index; ///< This is the index as sample_values gives it.
    bool stores;
    field_set fields;
};

bool accesses_local_array(const function& body, const statement& next) {
    return accesses_array(next.op) && body.parameters[next.immediate].kind == parameter_kind::local;
}

/// Returns whether the items of a vector could share a local array. If each subscript is the same for all items, g++
/// either keeps the array in registers, or finds a store to one address and uses no vectors. clang would use them.
bool risks_shared_local_array(const function& body, bool by_clang) {
    const per_value<bool> is_variable = find_variables(body);
    per_value<bool> is_fixed(body);
    for (value_id id = 0; id < body.size(); ++id) {
        const statement& next = body[id];
        if (accesses_local_array(body, next) && (by_clang || !is_fixed[next.operands[0]])) return true;
        const bool may_be_fixed = next.op == opcode::constant || next.op == opcode::convert || next.op == opcode::add ||
                                  next.op == opcode::multiply || next.op == opcode::for_each;
        is_fixed[id] = may_be_fixed && !is_variable[id] && std::ranges::all_of(next.operands, [&](value_id operand) {
                           return operand == no_value || is_fixed[operand];
                       });
    }
    return false;
}

/// Lists the accesses of each vector loop in program order. A gang has one vector loop for each `each`.
std::vector<std::vector<sampled_access>> accesses_by_loop(const function& body) {
    const per_value<std::uint64_t> index = sample_values(body, 1);
    const per_value<std::uint64_t> other_index = sample_values(body, 2);
    std::vector<std::vector<sampled_access>> loops(1);
    for (value_id id = 0; id < body.size(); ++id) {
        const statement& next = body[id];
        if (spreads_lanes(next.op)) loops.emplace_back();
        if (!accesses_array(next.op) || accesses_local_array(body, next)) continue;
        // A constant offset cancels in the difference of two samples.
        const access_family family(next.immediate, index[id] - other_index[id]);
        loops.back().push_back({family, index[id], next.op != opcode::load, fields_of(body, next)});
    }
    return loops;
}

/// Records what has been seen so far of the loads, or of the stores, of one family.
struct family_state {
    std::uint64_t first_index;
    bool interrupted = false; ///< Since the first of them, another family may have touched the same memory.
    bool scattered = false;   ///< They touch more than one address.
    bool exposed = false;     ///< One of them touches a field that the kernel writes.
};

/// Returns whether `omp simd` could reorder two accesses to one element within an iteration. A vectoriser merges a[2*i]
/// and a[2*i + 1] into one access, and under that pragma ignores an a[k] between them.
bool risks_reordering(const function& body, bool aliased) {
    std::map<std::uint64_t, field_set> written;
    for (const statement& next : body.statements)
        if (accesses_array(next.op) && next.op != opcode::load) written[next.immediate] |= fields_of(body, next);

    for (const std::vector<sampled_access>& loop : accesses_by_loop(body)) {
        std::map<std::pair<access_family, bool>, family_state> seen;
        for (const auto& [family, index, stores, fields] : loop) {
            const std::uint64_t array = family.first;
            if (!aliased && written[array].none()) continue;
            // A field that is only read conflicts with nothing, but its load may be merged with one that does.
            const bool exposed = aliased || (written[array] & fields).any();
            family_state& group = seen.try_emplace({family, stores}, family_state{index}).first->second;
            group.scattered |= index != group.first_index;
            group.exposed |= exposed;
            if (group.scattered && group.exposed && group.interrupted) return true;
            if (!exposed) continue;
            for (auto& [key, earlier] : seen)
                earlier.interrupted |=
                    key.first != family && (aliased || key.first.first == array) && (stores || key.second);
        }
    }
    return false;
}

/// Returns whether an element is accessed again after a store to it, in a loop that also accesses its neighbours. Under
/// `omp simd`, clang merges such accesses across the store.
bool risks_lost_store(const function& body) {
    struct visits {
        std::set<std::uint64_t> reached, stored;
        bool returns = false;
    };
    for (const std::vector<sampled_access>& loop : accesses_by_loop(body)) {
        std::map<access_family, visits> seen;
        for (const sampled_access& next : loop) {
            visits& own = seen[next.family];
            own.returns |= own.stored.contains(next.index);
            own.reached.insert(next.index);
            if (next.stores) own.stored.insert(next.index);
            if (own.returns && own.reached.size() > 1) return true;
        }
    }
    return false;
}

} // namespace

std::string_view reason_to_keep_order(const function& body, bool aliased, bool by_clang) {
    if (risks_shared_local_array(body, by_clang))
        return "it has a local array, which the items of a vector would share";
    if (body.contains(parameter_kind::log)) return "it prints";
    if (body.contains(opcode::atomic)) return "it has atomics";
    if (by_clang && risks_lost_store(body))
        return "it reads an element back or stores to it twice, and also uses its neighbours; keep such values in "
               "local variables, and store each once";
    if (risks_reordering(body, aliased))
        return "between its accesses to neighbouring elements, another access may touch the same memory";
    return {};
}

} // namespace orime::detail::ir
