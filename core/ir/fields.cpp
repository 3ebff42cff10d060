#include "core/ir/fields.hpp"

#include "core/ir/analysis.hpp"

#include <orime/error.hpp>

#include <algorithm>
#include <map>

namespace orime::detail::ir {
namespace {

/// Where the reference was made: each p[i] has a subscript of its own.
value_id reference_of(const function& code, const statement& access) { return code[access.operands[0]].operands[0]; }

} // namespace

field_set fields_of(const function& code, const statement& access) {
    const element_type* element = code.parameters[access.immediate].element;
    if (element == nullptr) return 1;
    const statement& field = code[access.operands[0]];
    const std::size_t count = field.operands[1] == no_value ? 1 : element->fields[field.immediate].column_length;
    return first_fields(count) << field.immediate;
}

std::vector<value_id> subscripts_of(const function& code, const statement& field) {
    std::vector<value_id> subscripts;
    for (value_id at = field.operands[0]; at != no_value; at = code[at].operands[0])
        subscripts.insert(subscripts.begin(), at);
    return subscripts;
}

void refuse_stale_references(const function& code) {
    const auto is_record_access = [&](const statement& next, opcode op) {
        return next.op == op && code.parameters[next.immediate].element != nullptr &&
               code.parameters[next.immediate].element->is_record;
    };
    std::map<std::uint64_t, std::vector<value_id>> stores;
    for (value_id id = 0; id < code.size(); ++id)
        if (is_record_access(code[id], opcode::store)) stores[code[id].immediate].push_back(id);
    if (stores.empty()) return;

    const per_value<value_id> end_of = find_ends(code);
    std::vector<value_id> loops;
    for (value_id id = 0; id < code.size(); ++id) {
        if (is_loop(code[id].op)) loops.push_back(id);
        if (!loops.empty() && end_of[loops.back()] == id) loops.pop_back();
        if (!is_record_access(code[id], opcode::load)) continue;

        // In a loop that began after the reference was made, a later store comes before the next pass's load.
        const value_id reference = reference_of(code, code[id]);
        const auto loop = std::ranges::upper_bound(loops, reference);
        const value_id horizon = loop == loops.end() ? id : end_of[*loop];
        const std::vector<value_id>& candidates = stores[code[id].immediate];
        for (auto at = std::ranges::upper_bound(candidates, reference); at != candidates.end() && *at < horizon; ++at)
            if (reference_of(code, code[*at]) != reference &&
                (fields_of(code, code[*at]) & fields_of(code, code[id])).any())
                throw kernel_error(
                    "a field is read through a name such as auto old = p[i], after it was stored through "
                    "another; the name is a reference, so for a copy write orime::load(p[i]), and for "
                    "the new value write p[i] again");
    }
}

} // namespace orime::detail::ir
