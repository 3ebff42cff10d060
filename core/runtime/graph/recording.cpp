#include "core/runtime/graph/recording.hpp"

#include "core/runtime/graph/recorded_values.hpp"
#include "core/runtime/memory/storage.hpp"
#include "core/runtime/regions/present_table.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

/// What the recorded function has declared, or has changed itself, belongs to the recording and is not watched.
void drop_own_values(std::vector<action>& actions) {
    std::vector<loop_request*> loops;
    std::set<const void*> own;
    for (action& next : actions) {
        auto* work = std::get_if<loop_request>(&next);
        if (work == nullptr || !work->recorded) continue;
        loops.push_back(work);
        for (const recorded_value& value : *work->recorded)
            if ((value.frame && frame_holding(value.address) != value.frame) || value.present_bytes() != value.bytes)
                own.insert(value.address);
    }
    for (loop_request* work : loops) {
        recorded_values kept = *work->recorded;
        std::erase_if(kept, [&](const recorded_value& value) { return own.contains(value.address); });
        work->recorded = std::make_shared<recorded_values>(std::move(kept));
    }
}

} // namespace

void exchange::apply() const {
    if (a != b) storage::swap(*a, *b);
}

exchange exchange::with_present_holders() const {
    exchange now{storage::holder_of(a), storage::holder_of(b)};
    if (now.a->shape().extents != now.b->shape().extents)
        throw input_error("a graph swaps two arrays, one of which has since been resized; record it anew");
    return now;
}

recording*& recording::current() {
    static thread_local recording* innermost = nullptr;
    return innermost;
}

// A container that enter_data has named may be gone, so it cannot be asked what it holds.
recording::recording() {
    const runtime_lock lock;
    for (present_table* table : present_table::all_in_use()) {
        for (const auto& [address, held] : table->entries()) {
            for (const named_container& named : held.containers) {
                std::vector<std::byte> bytes(named.container.type->object_bytes);
                if (peek(named.container.object, bytes) == peek_result::copied)
                    containers_at_start_.emplace(named.container.object, std::move(bytes));
            }
        }
    }
}

void recording::add(action next) {
    if (const auto* work = std::get_if<loop_request>(&next)) {
        for (const operand& given : work->operands) {
            if (given.owner) used_.insert(given.owner.get());
            if (given.container) first_uses_.try_emplace(given.container.object, given);
        }
    }
    if (const auto* both = std::get_if<exchange>(&next)) used_.insert({both->a.get(), both->b.get()});
    actions_.push_back(std::move(next));
}

container_ref recording::holder_of(const operand& given) const {
    if (first_uses_.at(given.container.object).host == given.host) return given.container;
    for (const auto& [object, first] : first_uses_)
        if (first.host == given.host) return first.container;
    return {};
}

std::vector<action> recording::finish() const {
    if (std::ranges::any_of(rebound_, [&](const auto& moved) { return used_.contains(moved.get()); }))
        throw input_error("an array that the recording uses was moved, resized or given to std::swap, which a graph "
                          "cannot repeat; use orime::swap, on arrays of one shape");
    for (const auto& [object, first] : first_uses_) {
        const auto at_start = containers_at_start_.find(object);
        if (first.container.held().data != first.host ||
            (at_start != containers_at_start_.end() &&
             std::memcmp(object, at_start->second.data(), at_start->second.size()) != 0))
            throw input_error("a container that the recording uses was swapped, moved or resized inside orime::record, "
                              "which a graph cannot repeat; do that between its runs, or use orime::swap on "
                              "orime::arrays");
    }
    std::vector<action> actions = actions_;
    drop_own_values(actions);
    for (action& next : actions)
        if (auto* work = std::get_if<loop_request>(&next))
            for (operand& given : work->operands)
                if (given.container) given.container = holder_of(given);
    return actions;
}

void submit(const host_call& work) {
    if (recording* open = recording::current()) return open->add(work);
    if (work.waits) orime::wait();
    work.call(work.function.get());
}

void require_not_recording(std::string_view what) {
    if (recording::current() != nullptr)
        throw input_error(fmt::format("{} inside orime::record, which runs nothing; do it before or after, "
                                      "or in an orime::host_step",
                                      what));
}

} // namespace orime::detail
