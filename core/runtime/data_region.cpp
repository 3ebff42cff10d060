#include "core/runtime/coherence.hpp"
#include "core/runtime/library_copies.hpp"
#include "core/runtime/lock.hpp"
#include "core/runtime/moved_containers.hpp"
#include "core/runtime/present_range.hpp"
#include "core/runtime/queue_state.hpp"
#include "core/runtime/recording.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime {
namespace detail {
namespace {

using enum clause_kind;

/// Those with any contents. Throws input_error for a kind that `taker` does not take.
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
    std::erase_if(found, [&](device_state* each) { return each->present().find(item.memory, item.label) == nullptr; });
    if (found.empty()) return {&default_device()}; // For its message.
    if (found.size() > 1 && item.kind == update_host)
        throw input_error(fmt::format("{}: the memory is present on {} devices; name one as the last argument",
                                      describe(item.label), found.size()));
    return found;
}

/// Before the host's memory is copied to or from a device, it must have the results that others hold.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_and_claim(std::span<const host_bytes> ranges,
                                                                    const device_state* user) {
    for (const host_bytes& memory : ranges) claim_from_other_copies(memory, false);
    auto lock = lock_runtime();
    for (const host_bytes& memory : ranges) claim_memory(memory, user, false);
    return lock;
}

std::vector<host_bytes> memory_named(const std::vector<data_item>& items, bool only_copied_out = false) {
    std::vector<host_bytes> ranges;
    for (const data_item& item : items)
        if (!only_copied_out || copies_out(item)) ranges.push_back(item.memory);
    return ranges;
}

void enter(const site& where, const std::vector<data_item>& items, const data_region* region) {
    const auto lock = lock_and_claim(memory_named(items), where.device);
    const queue_scope scope = work_on(*where.device, where.queue);
    where.device->present().enter(items, region);
}

} // namespace

void enter_data(const site& where, std::initializer_list<data_clause> clauses) {
    enter(where, items_for("enter_data", {copyin, create}, clauses), nullptr);
}

void exit_data(const site& where, std::initializer_list<data_clause> clauses) {
    const std::vector<data_item> items = items_for("exit_data", {copyout, release}, clauses);
    const auto lock = lock_and_claim(memory_named(items, true), where.device);
    const queue_scope scope = work_on(*where.device, where.queue);
    where.device->present().exit(items);
}

void update(const site& where, const data_clause& clause) {
    for (const data_item& item : items_for("an update", {update_host, update_device}, {clause})) {
        if (item.kind == update_host && item.memory.is_const) continue;
        claim_from_other_copies(item.memory, false);
        const auto lock = lock_runtime();
        const auto is_present = [&](present_table* table) { return !table->overlapping(item.memory).empty(); };
        // An update that finds its memory is how the results of a container that has moved are fetched.
        if (std::ranges::none_of(present_table::all_in_use(), is_present)) follow_moved_containers();
        for (device_state* device : where.device == nullptr ? devices_holding(item) : std::vector{where.device}) {
            const queue_scope scope = work_on(*device, where.queue);
            const std::shared_ptr range = device->present().require_entry(item.memory, item.label).range;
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
    copied_out_ = detail::memory_named(items, true);
}

void data_region::close() {
    if (!is_open_) return;
    for (const detail::host_bytes& memory : copied_out_) detail::claim_from_other_copies(memory, false);
    const auto lock = detail::lock_runtime();
    const detail::queue_scope scope = work_on(*where_.device, where_.queue);
    detail::present_table& table = where_.device->present();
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
    // The program has been told once, or has another error to deal with.
    const bool is_known = has_refused_ || std::uncaught_exceptions() > exceptions_at_entry_;
    try {
        close();
    } catch (const std::exception& failure) {
        if (!is_known) detail::defer_current_error(failure);
    }
    if (!is_open_) return;
    const auto lock = detail::lock_runtime();
    const detail::queue_scope scope = work_on(*where_.device, where_.queue);
    where_.device->present().leave(this);
}

} // namespace orime
