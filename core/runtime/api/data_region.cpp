#include "core/runtime/device/registry.hpp"
#include "core/runtime/graph/library_copies.hpp"
#include "core/runtime/graph/recording.hpp"
#include "core/runtime/launch/queue_state.hpp"
#include "core/runtime/process/deferred_error.hpp"
#include "core/runtime/regions/coherence.hpp"
#include "core/runtime/regions/moved_containers.hpp"
#include "core/runtime/regions/present_range.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime {
namespace detail {
namespace {

using enum clause_kind;

/// Returns the items that are not empty. Throws input_error for a kind of clause that `taker` does not accept.
std::vector<data_item> items_for(std::string_view taker, std::initializer_list<clause_kind> kinds,
                                 std::initializer_list<data_clause> clauses) {
    require_not_recording(fmt::format("{} cannot be used", taker));
    std::vector<data_item> items;
    for (const data_clause& clause : clauses) {
        for (const data_item& item : clause.items) {
            if (std::ranges::find(kinds, item.kind) == kinds.end()) {
                std::vector<std::string_view> names;
                for (const clause_kind kind : kinds) names.emplace_back(name_of(kind));
                throw input_error(fmt::format("{} is no clause for {}, which takes {}", describe(item.label), taker,
                                              fmt::join(names, ", ")));
            }
            if (item.memory.size > 0) items.push_back(item);
        }
    }
    return items;
}

std::vector<device_state*> devices_holding(const data_item& item) {
    std::vector<device_state*> found = known_devices();
    std::erase_if(
        found, [&](device_state* each) { return present_table::of(*each).find(item.memory, item.label) == nullptr; });
    if (found.empty()) return {&default_device()}; // The caller then reports the memory as absent there.
    if (found.size() > 1 && item.kind == update_host)
        throw input_error(fmt::format("{}: the memory is present on {} devices; name one as the last argument",
                                      describe(item.label), found.size()));
    return found;
}

std::vector<host_bytes> copied_out_memory(const std::vector<data_item>& items) {
    std::vector<host_bytes> ranges;
    for (const data_item& item : items)
        if (copies_out(item)) ranges.push_back(item.memory);
    return ranges;
}

void enter(const site& where, const std::vector<data_item>& items, const data_region* region) {
    for (const data_item& item : items) claim_from_other_copies(item.memory, false);
    const runtime_lock lock;
    const reservation own([&](reservation& list) {
        for (const data_item& item : items) reserve_memory(list, item.memory, data_use::read);
    });
    // Before the host's memory is copied to or from a device, it must have the results that others hold.
    for (const data_item& item : items) claim_memory(item.memory, where.device, false, item.container);
    const queue_scope scope = work_on(*where.device, where.queue);
    present_table::of(*where.device).enter(items, region);
}

/// Reserves the ranges that a region holds, so that it can end.
reservation reserve_region(present_table& table, const data_region* region) {
    return reservation([&](reservation& list) {
        for (const auto& [address, held] : table.entries())
            if (std::ranges::count(held.regions, region) > 0)
                reserve_memory(list, held.range->memory(),
                               held.range->has_results() ? data_use::write : data_use::read);
    });
}

} // namespace

void enter_data(const site& where, std::initializer_list<data_clause> clauses) {
    enter(where, items_for("enter_data", {copyin, create}, clauses), nullptr);
}

void exit_data(const site& where, std::initializer_list<data_clause> clauses) {
    const std::vector<data_item> items = items_for("exit_data", {copyout, release}, clauses);
    for (const host_bytes& memory : copied_out_memory(items)) claim_from_other_copies(memory, false);
    const runtime_lock lock;
    const reservation own([&](reservation& list) {
        for (const data_item& item : items)
            reserve_memory(list, item.memory, copies_out(item) ? data_use::write : data_use::read);
    });
    for (const data_item& item : items)
        if (copies_out(item)) claim_memory(item.memory, where.device, false, item.container);
    const queue_scope scope = work_on(*where.device, where.queue);
    present_table::of(*where.device).exit(items);
}

void update(const site& where, const data_clause& clause) {
    for (const data_item& item : items_for("an update", {update_host, update_device}, {clause})) {
        if (item.kind == update_host && item.memory.is_const) continue;
        claim_from_other_copies(item.memory, false);
        const runtime_lock lock;
        const reservation own([&](reservation& list) { reserve_memory(list, item.memory, data_use::write); });
        const auto is_present = [&](present_table* table) { return !table->overlapping(item.memory).empty(); };
        // An update of memory that is still present skips this, so that it can fetch the results of a moved container.
        if (std::ranges::none_of(present_table::all_in_use(), is_present))
            follow_moved_containers(item.memory, item.container);
        for (device_state* device : where.device == nullptr ? devices_holding(item) : std::vector{where.device}) {
            const queue_scope scope = work_on(*device, where.queue);
            const std::shared_ptr range = present_table::of(*device).require_entry(item.memory, item.label).range;
            if (item.kind == update_host && !item.section) yield_to(device, item.memory, false);
            range->update(item.kind == update_host ? direction::to_host : direction::to_device, item);
        }
    }
}

} // namespace detail

void data_region::open(std::initializer_list<detail::data_clause> clauses) {
    using enum detail::clause_kind;
    const auto items = detail::items_for("a data region", {copyin, copy, copyout, create, present}, clauses);
    detail::enter(where_, items, this);
    copied_out_ = detail::copied_out_memory(items);
}

void data_region::close() {
    if (!is_open_) return;
    for (const detail::host_bytes& memory : copied_out_) detail::claim_from_other_copies(memory, false);
    const detail::runtime_lock lock;
    detail::present_table& table = detail::present_table::of(*where_.device);
    const detail::reservation own = detail::reserve_region(table, this);
    const detail::queue_scope scope = work_on(*where_.device, where_.queue);
    try {
        const std::vector<const detail::present_range*> homeless = follow_moved_containers(table, this);
        for (const detail::host_bytes& memory : copied_out_)
            if (!table.overlapping(memory).empty()) yield_to(where_.device, memory, false);
        table.copy_out(this, homeless);
    } catch (const input_error&) {
        has_refused_ = true;
        throw;
    } catch (...) {
        is_open_ = false;
        table.leave(this);
        throw;
    }
    is_open_ = false;
    if (const std::string finding = table.leave(this); !finding.empty()) throw check_error(finding);
}

data_region::~data_region() {
    // Stay silent if close() has already thrown this error, or another exception is in flight.
    const bool is_known = has_refused_ || std::uncaught_exceptions() > exceptions_at_entry_;
    try {
        close();
    } catch (const std::exception& failure) {
        if (!is_known) detail::defer_current_error(failure);
    }
    if (!is_open_) return;
    const detail::runtime_lock lock;
    detail::present_table& table = detail::present_table::of(*where_.device);
    const detail::reservation own = detail::reserve_region(table, this);
    const detail::queue_scope scope = work_on(*where_.device, where_.queue);
    table.leave(this);
}

} // namespace orime
