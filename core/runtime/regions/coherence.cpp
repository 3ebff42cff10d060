#include "core/runtime/regions/coherence.hpp"

#include "core/runtime/process/pinned_watch.hpp"
#include "core/runtime/regions/moved_containers.hpp"
#include "core/runtime/regions/present_range.hpp"

namespace orime::detail {
namespace {

/// Returns whether the memory is present on some device, and none of its containers has moved.
bool is_held_in_place(const host_bytes& memory) {
    bool is_held = false;
    for (present_table* table : present_table::all_in_use()) {
        for (const auto& [address, held] : table->overlapping(memory)) {
            if (!is_in_place(held)) return false;
            is_held = true;
        }
    }
    return is_held;
}

} // namespace

void claim_memory(const host_bytes& memory, const device_state* user, bool will_write, container_ref container) {
    if (memory.size == 0 || present_table::all_in_use().empty()) return;
    // Memory that is present nowhere may be where a vector has just moved to.
    if (!is_held_in_place(memory)) follow_moved_containers(memory, container);
    yield_to(user, memory, will_write);
}

void yield_to(const device_state* user, const host_bytes& memory, bool will_write) {
    std::vector<std::shared_ptr<present_range>> holders; // A copy releases the lock, and the tables may change then.
    for (present_table* table : present_table::all_in_use())
        if (&table->device() != user)
            for (const auto& [address, held] : table->overlapping(memory)) holders.push_back(held.range);
    for (const std::shared_ptr<present_range>& range : holders) {
        const on_queue scope(range->data().device().queues(), 0);
        range->yield(range->run_of(memory), will_write);
    }
}

void note_arrivals() {
    std::vector<std::shared_ptr<present_range>> waiting;
    for (present_table* table : present_table::all_in_use())
        for (const auto& [address, held] : table->entries())
            if (held.range->awaits_arrivals()) waiting.push_back(held.range);
    for (const std::shared_ptr<present_range>& range : waiting) {
        const reservation own([&](reservation& list) { reserve_memory(list, range->memory(), data_use::read); });
        const pinned_watch::pause own_accesses;
        range->note_arrivals();
    }
}

void reserve_memory(reservation& list, const host_bytes& memory, data_use use) {
    list.add(memory.data, memory.size, use);
    if (!reservation::any_exists()) return;
    for (present_table* table : present_table::all_in_use()) {
        for (const auto& [address, held] : table->overlapping(memory)) {
            // An audit is updated while a loop runs, even by its loads.
            const bool is_audited = held.range->data().audit() != nullptr;
            list.add(held.range->memory().data, held.range->memory().size,
                     is_audited ? data_use::write : data_use::bookkeeping);
        }
    }
}

} // namespace orime::detail
