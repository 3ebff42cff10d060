#include "core/ir/fields.hpp"

#include "core/ir/analysis.hpp"

#include <orime/error.hpp>

#include <algorithm>
#include <map>

namespace orime::detail::ir {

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

std::set<array_pair> find_stale_copies(const function& code) {
    std::map<std::uint64_t, std::vector<value_id>> stores;
    for (value_id id = 0; id < code.size(); ++id)
        if (code[id].op == opcode::store || code[id].op == opcode::atomic) stores[code[id].immediate].push_back(id);

    std::set<array_pair> found;
    const per_value<value_id> end_of = find_ends(code);
    std::vector<value_id> loops;
    for (value_id id = 0; id < code.size(); ++id) {
        const statement& load = code[id];
        if (is_loop(load.op)) loops.push_back(id);
        if (!loops.empty() && end_of[loops.back()] == id) loops.pop_back();
        if (load.op != opcode::load || load.operands[1] == no_value) continue;

        // In a loop that began after the copy was made, a later store still comes before the next iteration's load.
        const value_id copied = load.operands[1];
        const auto loop = std::ranges::upper_bound(loops, copied);
        const value_id horizon = loop == loops.end() ? id : end_of[*loop];
        for (const auto& [array, candidates] : stores) {
            const array_pair pair{load.immediate, array};
            const bool same_fields = code.parameters[array].element == code.parameters[load.immediate].element;
            for (auto at = std::ranges::upper_bound(candidates, copied);
                 at != candidates.end() && *at < horizon && !found.contains(pair); ++at)
                if (!same_fields || (fields_of(code, code[*at]) & fields_of(code, load)).any()) found.insert(pair);
        }
    }
    return found;
}

void refuse_stale_references(const function& code) {
    for (const auto& [copied_from, stored_to] : find_stale_copies(code))
        if (copied_from == stored_to)
            throw kernel_error("it reads a field of a record that was taken by value, as in auto old = p[i] or in "
                               "std::swap, after a store to that field of the array; for the old values write "
                               "auto old = orime::load(p[i]), for the new ones auto&, and to swap two records "
                               "orime::swap");
}

} // namespace orime::detail::ir
