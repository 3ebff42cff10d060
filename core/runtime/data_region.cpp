#include "core/runtime/lock.hpp"
#include "core/runtime/queue_state.hpp"
#include "core/runtime/recording.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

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

} // namespace

void enter_data(const site& where, std::initializer_list<data_clause> clauses) {
    const std::vector<data_item> items = items_for("enter_data", {copyin, create}, clauses);
    const auto lock = lock_runtime();
    const on_queue scope = select_queue(*where.device, where.queue);
    where.device->present().enter(items, present_table::holder::enter_data);
}

void exit_data(const site& where, std::initializer_list<data_clause> clauses) {
    const std::vector<data_item> items = items_for("exit_data", {copyout, release}, clauses);
    const auto lock = lock_runtime();
    const on_queue scope = select_queue(*where.device, where.queue);
    where.device->present().exit(items);
}

void update(const site& where, const data_clause& clause) {
    for (const data_item& item : items_for("an update", {update_host, update_device}, {clause})) {
        if (item.kind == update_host && item.memory.is_const) continue;
        const auto lock = lock_runtime();
        for (device_state* device : where.device == nullptr ? devices_holding(item) : std::vector{where.device}) {
            const on_queue scope = select_queue(*device, where.queue);
            device->present()
                .require(item.memory, item.label)
                .copy(item.kind == update_host ? direction::to_host : direction::to_device, item);
        }
    }
}

} // namespace detail

void data_region::open(std::initializer_list<detail::data_clause> clauses) {
    using enum detail::clause_kind;
    const auto items = detail::items_for("a data region", {copyin, copy, copyout, create, present}, clauses);
    for (const detail::data_item& item : items) held_.push_back(item.memory);
    const auto lock = detail::lock_runtime();
    const detail::on_queue scope = select_queue(*where_.device, where_.queue);
    where_.device->present().enter(items, detail::present_table::holder::region);
}

void data_region::leave(bool copy_out) {
    const auto lock = detail::lock_runtime();
    const detail::on_queue scope = select_queue(*where_.device, where_.queue);
    where_.device->present().leave(std::exchange(held_, {}), copy_out);
}

void data_region::close() { leave(true); }

data_region::~data_region() {
    try {
        leave(std::uncaught_exceptions() <= exceptions_at_entry_);
    } catch (const check_error& finding) {
        detail::defer_finding(finding.what());
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "orime: a data region could not copy its results to the host: %s\n", failure.what());
    }
}

} // namespace orime
