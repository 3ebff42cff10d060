#include "core/runtime/present_table.hpp"

#include "core/runtime/device_state.hpp"
#include "core/runtime/watch/events.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace orime::detail {
namespace {

std::string range_of(const host_bytes& memory) {
    return fmt::format("{} bytes at [{:#x}, {:#x})", memory.size, begin_of(memory), end_of(memory));
}

/// A const member of a record of ranges can only be copied in.
bool copies_in(const data_item& item) { return item.kind <= clause_kind::copy || item.memory.is_const; }
bool copies_out(const data_item& item) {
    return (item.kind == clause_kind::copy || item.kind == clause_kind::copyout) && !item.memory.is_const;
}

} // namespace

std::string describe(const data_label& label) {
    if (label.what == nullptr) return label.name;
    std::string text = label.what;
    if (!label.name.empty()) text += fmt::format(" \"{}\"", label.name);
    if (label.source.file != nullptr) text += fmt::format(" at {}:{}", label.source.file, label.source.line);
    return text;
}

mirror* present_table::overlapping(const host_bytes& memory) {
    const auto after = entries_.lower_bound(end_of(memory));
    if (memory.size == 0 || after == entries_.begin()) return nullptr;
    mirror& nearest = std::prev(after)->second.data;
    return end_of(nearest.memory()) <= begin_of(memory) ? nullptr : &nearest;
}

void present_table::refuse_partial(const host_bytes& memory, const mirror& held, const std::string& who) const {
    // Counted from the lower of the two starts, which is usually that of the user's container.
    const std::uintptr_t origin = std::min(begin_of(memory), begin_of(held.memory()));
    const auto size = static_cast<std::uintptr_t>(held.shape().element->size.declared);
    const auto elements = [&](const host_bytes& range) {
        return fmt::format("elements [{}, {}), the {}", (begin_of(range) - origin) / size,
                           (end_of(range) - origin + size - 1) / size, range_of(range));
    };
    throw input_error(fmt::format("{} is only partly present on {}: it needs {}, and {} holds {}; "
                                  "put the whole range in the outer region",
                                  who, device_.name(), elements(memory), describe(held.label()),
                                  elements(held.memory())));
}

std::string present_table::describe_absent(const host_bytes& memory) const {
    constexpr std::size_t most_listed = 4;
    std::vector<std::string> listed;
    for (const auto& [address, held] : entries_)
        if (listed.size() < most_listed)
            listed.push_back(fmt::format("{} ({})", describe(held.data.label()), range_of(held.data.memory())));
    if (entries_.size() > listed.size()) listed.push_back(fmt::format("and {} more", entries_.size() - listed.size()));
    return fmt::format("its {} are in no data region on {}, which holds {}", range_of(memory), device_.name(),
                       listed.empty() ? "nothing" : fmt::format("{}", fmt::join(listed, ", ")));
}

mirror& present_table::require(const host_bytes& memory, const data_label& asker) {
    if (mirror* found = find(memory, asker)) return *found;
    throw input_error(fmt::format("{} is not present: {}", describe(asker), describe_absent(memory)));
}

void present_table::enter(std::vector<data_item> clauses, holder who) {
    for (const data_item& clause : clauses)
        if (clause.kind == clause_kind::present) require(clause.memory, clause.label);
    // Larger ranges first, and writable before const, so that the order of a region's clauses does not matter.
    std::ranges::sort(clauses, {},
                      [](const data_item& clause) { return std::pair(~clause.memory.size, clause.memory.is_const); });
    std::vector<host_bytes> taken;
    std::set<const mirror*> brought;
    try {
        for (const data_item& clause : clauses) {
            mirror* found = find(clause.memory, clause.label);
            const bool is_new = found == nullptr;
            watch::note_entry(device_, clause, is_new);
            if (is_new) {
                entry added{mirror(device_, clause.memory, clause.shape, clause.label)};
                if (device_.traits().checks) added.data.start_audit(clause.kind);
                found = &entries_.emplace(begin_of(clause.memory), std::move(added)).first->second.data;
                brought.insert(found);
            }
            entry& held = entry_of(*found);
            ++held.references;
            taken.push_back(clause.memory);

            if (!brought.contains(found)) continue;
            if (is_new && (!copies_in(clause) || clause.section)) found->zero();
            if (copies_in(clause)) found->copy(direction::to_device, clause);
            if (copies_out(clause)) held.copied_out.push_back(clause);
        }
    } catch (...) {
        leave(taken, false);
        throw;
    }
    if (who == holder::enter_data)
        for (const host_bytes& memory : taken) ++entry_of(*overlapping(memory)).entered;
}

void present_table::leave(const std::vector<host_bytes>& ranges, bool copy_out) {
    std::vector<entry> ended;
    for (const host_bytes& memory : ranges) {
        const auto held = std::prev(entries_.upper_bound(begin_of(memory)));
        watch::note_exit(device_, held->second.data.label(), held->second.references == 1);
        if (--held->second.references == 0) ended.push_back(std::move(entries_.extract(held).mapped()));
    }
    if (!copy_out) return;
    for (entry& last : ended)
        for (const data_item& part : last.copied_out) last.data.copy_out(part);
    for (const entry& last : ended)
        if (const std::string writer = last.data.audit() == nullptr ? "" : last.data.audit()->lost_result();
            !writer.empty())
            throw check_error(writer + ", but the result is lost: the data leaves the device, and nothing has read it; "
                                       "use copy or copyout, or call orime::update_host");
}

void present_table::exit(const std::vector<data_item>& clauses) {
    std::map<entry*, int> dropped;
    for (const data_item& clause : clauses) {
        entry& held = entry_of(require(clause.memory, clause.label));
        if (++dropped[&held] > held.entered)
            throw input_error(fmt::format("{} has no enter_data to undo: {} holds the memory", describe(clause.label),
                                          describe(held.data.label())));
    }
    std::vector<host_bytes> ranges;
    for (const data_item& clause : clauses) {
        entry& held = entry_of(*overlapping(clause.memory));
        --held.entered;
        // If others still hold the memory, the copy is made when the last of them lets go.
        if (copies_out(clause)) held.copied_out.push_back(clause);
        ranges.push_back(clause.memory);
    }
    leave(ranges, true);
}

} // namespace orime::detail
