#include "core/runtime/regions/moved_containers.hpp"

#include "core/runtime/regions/present_range.hpp"

namespace orime::detail {
namespace {

using entry = present_table::entry;

host_bytes bytes_held(const allocation& held) { return {held.data, held.size, false}; }

bool is_same_block(const allocation& a, const allocation& b) { return a.data == b.data && a.capacity == b.capacity; }

/// Returns the entry on any device that starts where the allocation does, or null.
entry* entry_at(const allocation& held) {
    for (present_table* table : present_table::all_in_use())
        if (const auto found = table->entries().find(begin_of(bytes_held(held))); found != table->entries().end())
            return &found->second;
    return nullptr;
}

/// Returns whether a container that a region has named holds the block, or one that cannot be examined might.
bool may_be_held(const allocation& block, std::thread::id thread) {
    for (present_table* table : present_table::all_in_use()) {
        for (const auto& [address, held] : table->entries()) {
            if (std::ranges::none_of(held.containers, &named_container::region)) return true;
            for (const named_container& named : held.containers)
                if (named.region != nullptr && named.thread == thread && is_same_block(named.container.held(), block))
                    return true;
        }
    }
    return false;
}

bool holds_or_swapped(const named_container& named) {
    const allocation now = named.container.held();
    if (is_same_block(now, named.held)) return true;
    const entry* other = entry_at(now);
    const auto was_that_block = [&](const named_container& earlier) { return is_same_block(now, earlier.held); };
    return other != nullptr && (other->containers.empty() || std::ranges::any_of(other->containers, was_that_block)) &&
           may_be_held(named.held, named.thread);
}

const named_container* find_moved(const entry& held) {
    const auto has_moved = [](const named_container& named) { return named.region && !holds_or_swapped(named); };
    const auto found = std::ranges::find_if(held.containers, has_moved);
    return found == held.containers.end() ? nullptr : &*found;
}

/// Gives the results to a container that has grown. Returns false if they may be wanted, but their address is unknown.
bool settle_results(present_range& range, const named_container& named) {
    const allocation now = named.container.held();
    // Only a change of capacity copies the old elements. Otherwise the container was assigned, swapped or moved.
    const bool has_other_room = now.capacity != named.held.capacity && now.size > 0;
    if (has_other_room && named.held.data == range.memory().data && now.size >= range.memory().size &&
        range.was_copied_to(now.data)) {
        range.deliver_to(now.data);
        return true;
    }
    return range.was_freed() && (!has_other_room || range.was_replaced_at(now));
}

/// Returns the ranges that it had to keep. If `region` is given, only the results that it must copy out matter.
template <std::predicate<const entry&> Filter>
std::vector<const present_range*> give_up_moved(present_table& table, const void* region, const Filter& is_asked) {
    const keep_locked unreserved;
    std::vector<std::pair<const entry*, const named_container*>> moved;
    for (const auto& [address, held] : table.entries())
        if (is_asked(held) &&
            !reservation::is_held_by_other_thread(held.range->memory().data, held.range->memory().size))
            if (const named_container* named = find_moved(held)) moved.emplace_back(&held, named);

    std::vector<const present_range*> kept;
    for (const auto& [held, named] : moved) {
        present_range& range = *held->range;
        const bool is_last = to_bits(std::ranges::count(held->regions, region)) == held->references();
        const bool wants_results = region != nullptr && is_last ? range.owes_results() : range.has_results();
        if (!wants_results || settle_results(range, *named))
            table.forget(*held);
        else
            kept.push_back(&range);
    }
    return kept;
}

} // namespace

bool is_in_place(const entry& held) { return find_moved(held) == nullptr; }

void follow_moved_containers(const host_bytes& memory, container_ref container) {
    const auto is_asked = [&](const entry& held) {
        return overlap(held.range->memory(), memory) ||
               std::ranges::any_of(held.containers, [&](const named_container& named) {
                   return named.thread == std::this_thread::get_id() || named.container.object == container.object;
               });
    };
    for (present_table* table : std::vector(present_table::all_in_use()))
        if (const auto kept = give_up_moved(*table, nullptr, is_asked); !kept.empty())
            refuse_homeless(kept.front()->data());
}

std::vector<const present_range*> follow_moved_containers(present_table& table, const void* region) {
    const auto has_results = [](const auto& item) { return item.second.range->has_results(); };
    if (std::ranges::none_of(table.entries(), has_results)) return {};

    for (const auto& [address, held] : table.entries()) {
        for (const named_container& named : held.containers) {
            if (named.region != region || !named.is_copied_out_whole || !holds_or_swapped(named)) continue;
            const allocation now = named.container.held();
            const auto other = table.entries().find(begin_of(bytes_held(now)));
            if (other == table.entries().end() || &other->second == &held) continue;
            present_range& range = *other->second.range;
            range.promise_copy_out({clause_kind::copyout, range.memory(), range.data().shape(), {}, {}});
        }
    }
    return give_up_moved(table, region, [&](const entry& held) {
        return held.range->has_results() && std::ranges::count(held.regions, region) > 0;
    });
}

} // namespace orime::detail
