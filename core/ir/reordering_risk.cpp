#include "core/ir/fields.hpp"
#include "core/ir/passes.hpp"

#include <map>
#include <set>

namespace orime::detail::ir {
namespace {

/// Accesses to one array, whose indices differ by constants.
using family = std::pair<std::uint64_t, std::uint64_t>;

/// What has been seen of the loads, or of the stores, of one family.
struct neighbours {
    std::uint64_t first_index;
    bool interrupted = false; ///< Since the first, another family may have touched the same memory.
    bool scattered = false;   ///< They reach more than one number.
    bool exposed = false;     ///< One of them reaches a field that the kernel writes.
};

} // namespace

bool invites_reordering(const function& body, bool aliased) {
    const per_value<std::uint64_t> index = sample_values(body, 1);
    const per_value<std::uint64_t> other_index = sample_values(body, 2);
    std::map<std::uint64_t, field_set> written;
    for (const statement& next : body.statements)
        if (accesses_array(next.op) && next.op != opcode::load) written[next.immediate] |= fields_of(body, next);
    std::map<std::pair<family, bool>, neighbours> seen;
    for (value_id id = 0; id < body.size(); ++id) {
        if (spreads_lanes(body[id].op)) seen.clear(); // Each is a vector loop of its own.
        if (!accesses_array(body[id].op)) continue;
        const std::uint64_t array = body[id].immediate;
        if (!aliased && written[array].none()) continue;
        // A field that is only read conflicts with nothing, but its load may take a neighbour's along.
        const bool exposed = aliased || (written[array] & fields_of(body, body[id])).any();
        const family own(array, index[id] - other_index[id]); // A constant offset cancels.
        const bool stores = body[id].op != opcode::load;

        neighbours& group = seen.try_emplace({own, stores}, neighbours{index[id]}).first->second;
        group.scattered |= index[id] != group.first_index;
        group.exposed |= exposed;
        if (group.scattered && group.exposed && group.interrupted) return true;
        if (!exposed) continue;
        for (auto& [key, earlier] : seen)
            earlier.interrupted |= key.first != own && (aliased || key.first.first == array) && (stores || key.second);
    }
    return false;
}

bool returns_to_store_among_neighbours(const function& body) {
    const per_value<std::uint64_t> index = sample_values(body, 1);
    const per_value<std::uint64_t> other_index = sample_values(body, 2);
    struct visits {
        std::set<std::uint64_t> reached, stored;
        bool returns = false;
    };
    std::map<family, visits> seen;
    for (value_id id = 0; id < body.size(); ++id) {
        if (spreads_lanes(body[id].op)) seen.clear();
        if (!accesses_array(body[id].op)) continue;
        visits& own = seen[family(body[id].immediate, index[id] - other_index[id])];
        own.returns |= own.stored.contains(index[id]);
        own.reached.insert(index[id]);
        if (body[id].op != opcode::load) own.stored.insert(index[id]);
        if (own.returns && own.reached.size() > 1) return true;
    }
    return false;
}

} // namespace orime::detail::ir
