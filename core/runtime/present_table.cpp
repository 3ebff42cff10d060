#include "core/runtime/present_table.hpp"

#include "core/runtime/device_state.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace orime::detail {

mirror* present_table::find(const host_bytes& memory) {
    const auto after = entries_.lower_bound(end_of(memory));
    if (memory.size == 0 || after == entries_.begin()) return nullptr;
    mirror& nearest = std::prev(after)->second.data;
    const host_bytes& held = nearest.memory();
    if (end_of(held) <= begin_of(memory)) return nullptr;
    if (begin_of(held) <= begin_of(memory) && end_of(memory) <= end_of(held)) return &nearest;
    throw input_error(fmt::format("the {} bytes at {} are only partly present on {}, where a data region holds the {} "
                                  "bytes at {}; put the whole range in the outer region",
                                  memory.size, fmt::ptr(memory.data), device_.name(), held.size, fmt::ptr(held.data)));
}

void present_table::enter(std::vector<data_item> clauses) {
    // Larger ranges first, and writable before const, so that the order of a region's clauses does not matter.
    std::ranges::sort(clauses, {},
                      [](const data_item& clause) { return std::pair(~clause.memory.size, clause.memory.is_const); });
    std::vector<host_bytes> taken;
    std::set<const mirror*> brought;
    try {
        for (const auto& [memory, shape, copies_in, copies_out] : clauses) {
            mirror* found = find(memory);
            const bool is_new = found == nullptr;
            if (is_new) {
                entry added{mirror(device_, memory, shape)};
                found = &entries_.emplace(begin_of(memory), std::move(added)).first->second.data;
                brought.insert(found);
            }
            entry& held = entries_.at(begin_of(found->memory()));
            ++held.references;
            taken.push_back(memory);

            if (!brought.contains(found)) continue;
            if (copies_in)
                found->copy(direction::to_device, memory);
            else if (is_new)
                found->zero();
            if (copies_out) held.copied_out.push_back(memory);
        }
    } catch (...) {
        leave(taken, false);
        throw;
    }
}

void present_table::leave(const std::vector<host_bytes>& ranges, bool copy_out) {
    std::vector<entry> ended;
    for (const host_bytes& memory : ranges) {
        const auto held = std::prev(entries_.upper_bound(begin_of(memory)));
        if (--held->second.references == 0) ended.push_back(std::move(entries_.extract(held).mapped()));
    }
    if (!copy_out) return;
    for (entry& last : ended)
        for (const host_bytes& part : last.copied_out) last.data.copy_out(part);
}

} // namespace orime::detail
