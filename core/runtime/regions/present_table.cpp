#include "core/runtime/regions/present_table.hpp"

#include "core/runtime/regions/present_range.hpp"
#include "core/runtime/watch/events.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

std::string range_of(const host_bytes& memory) {
    return fmt::format("{} bytes at [{:#x}, {:#x})", memory.size, begin_of(memory), end_of(memory));
}

std::vector<present_table*>& tables_in_use() {
    static auto& tables = *new std::vector<present_table*>; // A region may end in a static destructor.
    return tables;
}

/// Calls action(item) for all, and then throws the first error, if there was one.
template <class Items, class Action>
void try_each(Items&& items, const Action& action) {
    std::exception_ptr failure;
    for (auto& item : items) {
        try {
            action(item);
        } catch (const error&) {
            if (!failure) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

} // namespace

present_table& present_table::of(device_state& device) {
    for (present_table* table : tables_in_use())
        if (&table->device_ == &device) return *table;
    static auto& all = *new std::map<const device_state*, present_table>;
    return all.try_emplace(&device, device).first->second;
}

const std::vector<present_table*>& present_table::all_in_use() { return tables_in_use(); }

void present_table::note_use() {
    std::erase(tables_in_use(), this);
    if (!entries_.empty()) tables_in_use().push_back(this);
}

mirror& present_table::mirror_of(const entry& held) { return held.range->data(); }

bool present_table::holds_all(const entry& held, const host_bytes& memory) {
    return begin_of(held.range->memory()) <= begin_of(memory) && end_of(memory) <= end_of(held.range->memory());
}

present_table::entry* present_table::any_overlapping(const host_bytes& memory) {
    if (memory.size == 0) return nullptr;
    if (const auto same = entries_.find(begin_of(memory)); same != entries_.end()) return &same->second;
    const auto found = overlapping(memory);
    return found.empty() ? nullptr : &found.back().second;
}

boost::iterator_range<present_table::entry_map::iterator> present_table::overlapping(const host_bytes& memory) {
    if (memory.size == 0) return {entries_.end(), entries_.end()};
    const auto after = entries_.lower_bound(end_of(memory));
    auto first = after;
    while (first != entries_.begin() && end_of(std::prev(first)->second.range->memory()) > begin_of(memory)) --first;
    return {first, after};
}

void present_table::refuse_partial(const host_bytes& memory, const mirror& held, const std::string& who) const {
    // Elements are counted from the lower of the two starts, which is usually that of the user's container.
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
            listed.push_back(fmt::format("{} ({})", describe(mirror_of(held).label()), range_of(held.range->memory())));
    if (entries_.size() > listed.size()) listed.push_back(fmt::format("and {} more", entries_.size() - listed.size()));
    return fmt::format("its {} are in no data region on {}, which holds {}", range_of(memory), device_.name(),
                       listed.empty() ? "nothing" : fmt::format("{}", fmt::join(listed, ", ")));
}

present_table::entry& present_table::require_entry(const host_bytes& memory, const data_label& asker) {
    if (entry* found = find_entry(memory, [&] { return describe(asker); })) return *found;
    throw input_error(fmt::format("{} is not present: {}", describe(asker), describe_absent(memory)));
}

void present_table::enter(std::vector<data_item> clauses, const void* region) {
    for (const data_item& clause : clauses)
        if (clause.kind == clause_kind::present) require(clause.memory, clause.label);
    // Larger ranges go first, and writable before const, so that the order of a region's clauses does not matter.
    std::ranges::sort(clauses, {},
                      [](const data_item& clause) { return std::pair(~clause.memory.size, clause.memory.is_const); });
    std::vector<entry*> taken;
    try {
        for (const data_item& clause : clauses) {
            entry* held = find_entry(clause.memory, [&] { return describe(clause.label); });
            watch::note_entry(device_, clause, held == nullptr);
            if (held == nullptr) {
                entry added{std::make_shared<present_range>(device_, clause, region != nullptr)};
                held = &entries_.emplace(begin_of(clause.memory), std::move(added)).first->second;
                note_use();
            }
            taken.push_back(held);
            held->range->take(clause, held->references() == 0);
        }
    } catch (...) {
        remove_unreferenced(taken);
        throw;
    }
    for (std::size_t k = 0; k < clauses.size(); ++k) {
        const data_item& clause = clauses[k];
        if (region != nullptr) taken[k]->regions.push_back(region);
        taken[k]->entered += region == nullptr ? 1 : 0;
        if (clause.container && (region != nullptr || taken[k]->containers.empty()))
            taken[k]->containers.push_back(
                {clause.container, clause.container.held(), region, copies_out(clause) && !clause.section});
    }
}

void refuse_homeless(const mirror& data) {
    throw input_error(fmt::format("the container of {} has given up its memory, while {} has results for it; call "
                                  "orime::update_host before you resize, assign or move it, or swap it with one that "
                                  "is in no region",
                                  describe(data.label()), data.device().name()));
}

void present_table::copy_out(const void* region, std::span<const present_range* const> homeless) {
    try_each(entries_, [&](auto& item) {
        const entry& held = item.second;
        if (std::ranges::count(homeless, held.range.get()) > 0) refuse_homeless(held.range->data());
        const auto own = to_bits(std::ranges::count(held.regions, region));
        if (own > 0 && own == held.references()) held.range->copy_out();
    });
}

std::string present_table::remove_unreferenced(std::span<entry* const> candidates) {
    // Freeing a buffer releases the lock, so the ranges are kept alive until the table is consistent again.
    std::map<std::uintptr_t, std::shared_ptr<present_range>> removed;
    for (const entry* held : candidates)
        if (held->references() == 0) removed.emplace(begin_of(held->range->memory()), held->range);
    if (removed.empty()) return {};
    reservation::wait_for_readers();
    std::string writer;
    for (const auto& [address, range] : removed) {
        if (const region_audit* audit = range->data().audit(); audit != nullptr && writer.empty())
            writer = audit->lost_result();
        entries_.erase(address);
    }
    note_use();
    return writer.empty() ? writer
                          : writer + ", but the result is lost: the data leaves the device, and nothing has read it; "
                                     "use copy or copyout, or call orime::update_host; if you mean to discard it, "
                                     "set ORIME_CHECK_ALLOW=lost";
}

std::string present_table::leave(const void* region) {
    std::vector<entry*> left;
    for (auto& [address, held] : entries_) {
        if (std::erase(held.regions, region) == 0) continue;
        left.push_back(&held);
        std::erase_if(held.containers, [&](const named_container& named) { return named.region == region; });
        watch::note_exit(device_, mirror_of(held).label(), held.references() == 0);
    }
    return remove_unreferenced(left);
}

void present_table::exit(const std::vector<data_item>& clauses) {
    std::map<entry*, int> dropped;
    for (const data_item& clause : clauses) {
        entry& held = require_entry(clause.memory, clause.label);
        if (++dropped[&held] > held.entered)
            throw input_error(fmt::format("{} has no enter_data to undo: {} holds the memory", describe(clause.label),
                                          describe(mirror_of(held).label())));
    }
    // If others still hold the memory, the copy is made when the last of them lets go.
    for (const data_item& clause : clauses)
        if (copies_out(clause)) require_entry(clause.memory, clause.label).range->promise_copy_out(clause);
    try_each(dropped, [](const auto& item) {
        if (to_bits(item.second) == item.first->references()) item.first->range->copy_out();
    });
    std::vector<entry*> left;
    for (const auto& [held, count] : dropped) {
        left.push_back(held);
        held->entered -= count;
        watch::note_exit(device_, mirror_of(*held).label(), held->references() == 0);
    }
    if (const std::string finding = remove_unreferenced(left); !finding.empty()) throw check_error(finding);
}

void present_table::forget(const entry& held) {
    watch::note_exit(device_, mirror_of(held).label(), true);
    entries_.erase(begin_of(held.range->memory()));
    note_use();
}

} // namespace orime::detail
