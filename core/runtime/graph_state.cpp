#include "core/runtime/graph_state.hpp"

#include "core/runtime/arrange.hpp"
#include "core/runtime/execute.hpp"
#include "core/runtime/kernel_versions.hpp"
#include "core/runtime/library_copies.hpp"
#include "core/runtime/lock.hpp"
#include "core/runtime/proofs/refusals.hpp"
#include "core/runtime/queue_state.hpp"
#include "core/runtime/resident_plan.hpp"
#include "core/runtime/schedule.hpp"
#include "core/runtime/storage.hpp"
#include "core/runtime/variables.hpp"
#include "core/runtime/watch/events.hpp"

#include <orime/control.hpp>

#include <algorithm>

namespace orime::detail {
namespace {

constexpr int longest_period = 12;
constexpr std::size_t most_prepared = longest_period + 2;
/// Passes in one sequence, on a device where starting a sequence and reading `remaining` cost several launches.
constexpr int passes_per_sequence = 8;
constexpr std::int64_t most_repeats = 8;
/// The passes that run_until is expected to make, when layouts are chosen.
constexpr std::int64_t usual_passes = 32;

struct start_counting {
    auto operator()(const auto& done, const auto& limit) const { return select(done, -limit, limit); }
};
struct count_pass {
    auto operator()(const auto& done, const auto& remaining) const { return start_counting{}(done, remaining - 1); }
};

/// 0 if it is longer than longest_period.
int find_period(const std::vector<action>& actions) {
    std::map<const storage*, const storage*> contents;
    const auto held_by = [&](const storage* holder) -> const storage*& {
        return contents.try_emplace(holder, holder).first->second;
    };
    for (int passes = 1; passes <= longest_period; ++passes) {
        for (const action& next : actions)
            if (const auto* both = std::get_if<exchange>(&next))
                std::swap(held_by(both->a.get()), held_by(both->b.get()));
        if (std::ranges::all_of(contents, [](const auto& entry) { return entry.first == entry.second; })) return passes;
    }
    return 0;
}

bool is_host_call(const action& next) { return std::holds_alternative<host_call>(next); }

/// Nowhere if the loops differ in it, or if the host must take part between them.
site find_only_site(const std::vector<action>& actions) {
    site only;
    for (const action& next : actions) {
        if (is_host_call(next)) return {};
        const auto* work = std::get_if<step>(&next);
        if (work == nullptr || work->device == nullptr) continue;
        if (work->code->traced->prints() || needs_count_on_host(*work) || (work->spread.on_host && work->queue))
            return {};
        if (only.device != nullptr && (only.device != work->device || only.queue != work->queue)) return {};
        only.device = work->device;
        only.queue = work->queue;
    }
    return only;
}

/// Arithmetic on what a host step has just given needs neither an upload nor a launch.
bool suits_host(const step& work) {
    const auto is_on_host = [](const operand& given) { return !given.owner || given.owner->is_current_on_host(); };
    return work.code->rank == 0 && std::ranges::all_of(work.operands, is_on_host);
}

} // namespace

graph_state::graph_state(std::vector<action> actions)
    : recorded_(std::move(actions)), actions_(recorded_), versions_(recorded_.size()),
      has_host_step_(std::ranges::any_of(actions_, is_host_call)),
      remaining_(result_cell{make_scalar_storage(sizeof(std::int64_t))}) {}

graph_state::~graph_state() {
    const auto lock = lock_runtime();
    forget_sequences();
}

void graph_state::forget_sequences() {
    for (prepared& each : recent_)
        if (!device_->usable()) static_cast<void>(each.launches.release()); // It is the parent process's.
    recent_.clear();
}

void graph_state::choose_site() {
    period_ = find_period(actions_);
    // A profile needs the time of each loop.
    site only = period_ == 0 || watch::settings().profile ? site() : find_only_site(actions_);
    if (only.device != nullptr && only.device->traits().checks) only = {};
    device_ = only.device;
    queue_ = std::move(only.queue);
}

bool graph_state::prepare_run() {
    if (has_host_step_) return false;
    for (const action& next : recorded_)
        if (const auto* work = std::get_if<step>(&next)) claim_from_other_copies(*work);

    const auto lock = lock_runtime();
    throw_deferred_finding();
    bool is_same = true;
    for (std::size_t k = 0; k < recorded_.size(); ++k) {
        if (const auto* both = std::get_if<exchange>(&recorded_[k])) {
            const exchange now = follow_variables(*both);
            const exchange& before = std::get<exchange>(actions_[k]);
            is_same &= now.a == before.a && now.b == before.b;
            actions_[k] = now;
            continue;
        }
        const step& work = std::get<step>(recorded_[k]);
        const std::optional<step> moved = bring_up_to_date(work);
        std::vector<operand>& operands = std::get<step>(actions_[k]).operands;
        for (const std::size_t array : work.code->traced->arrays()) {
            const operand& now = (moved ? *moved : work).operands[array];
            if (operands[array].owner != now.owner || operands[array].host != now.host) operands[array] = now;
        }
        is_same &= std::exchange(versions_[k], work.code->traced) == work.code->traced;
    }
    if (!is_same) {
        forget_sequences();
        choose_site();
    }
    return device_ != nullptr;
}

void graph_state::run_one_at_a_time() const {
    for (const action& next : recorded_) {
        if (const auto* call = std::get_if<host_call>(&next)) {
            submit(*call);
        } else if (const auto* recorded = std::get_if<step>(&next)) {
            claim_from_other_copies(*recorded);
            const auto lock = lock_runtime();
            const std::optional<step> moved = bring_up_to_date(*recorded);
            const step& work = moved ? *moved : *recorded;
            if (work.device != nullptr) require_present(work, *work.device);
            execute(work, has_host_step_ && suits_host(work) ? nullptr : device_of(work));
        } else {
            const auto lock = lock_runtime();
            follow_variables(std::get<exchange>(next)).apply();
        }
    }
}

void graph_state::claim_data(launch_claims& claims) const {
    for (const action& next : actions_) {
        if (const auto* work = std::get_if<step>(&next)) {
            refuse_provable_faults(*work);
            claims.add(*work);
            require_present(*work, *device_);
        }
    }
}

void graph_state::apply_exchanges() const {
    for (const action& next : actions_)
        if (const auto* both = std::get_if<exchange>(&next)) both->apply();
}

// The layouts then stay for the whole run.
void graph_state::settle_layouts(std::int64_t passes) const {
    arranger layouts(*device_);
    for (const action& next : actions_)
        if (const auto* work = std::get_if<step>(&next)) layouts.add(*work, static_cast<double>(passes));
    for (const action& next : actions_)
        if (const auto* both = std::get_if<exchange>(&next)) layouts.share(*both->a, *both->b);
    layouts.settle();
}

std::vector<slot> graph_state::place_data(const step* ending) const {
    std::vector<slot> addresses;
    const auto place = [&](const step& work) {
        // There may be no pass at all, so results must not be left undefined.
        for (const operand& given :
             std::span(work.operands).last(static_cast<std::size_t>(work.code->traced->result_count())))
            given.owner->on_device(*device_, true);
        const bound_step bound = bind(work, *device_);
        addresses.insert(addresses.end(), bound.slots.begin(), bound.slots.end());
        addresses.push_back(bound.count);
    };
    for (const action& next : actions_) {
        if (const auto* both = std::get_if<exchange>(&next))
            addresses.insert(addresses.end(), {both->a->on_device(*device_, true), both->b->on_device(*device_, true),
                                               to_slot(both->a->layout()), to_slot(both->b->layout())});
        else
            place(std::get<step>(next));
    }
    if (ending != nullptr) place(*ending);
    return addresses;
}

sequence& graph_state::sequence_for(int passes, const step* ending) {
    backend& driver = device_->driver();
    std::vector<slot> addresses = place_data(ending);
    const auto found = std::ranges::find(recent_, addresses, &prepared::addresses);
    if (found != recent_.end()) {
        recent_.splice(recent_.begin(), recent_, found);
        for (const device_block& block : found->scratch) block.use(access_mode::exclusive);
        return *found->launches;
    }

    // Swapping for real is the simplest way to learn where each pass finds its arrays.
    std::vector<bound_step> steps;
    for (int pass = 0; pass < passes; ++pass) {
        for (const action& next : actions_) {
            if (const auto* both = std::get_if<exchange>(&next))
                both->apply();
            else
                steps.push_back(bind(std::get<step>(next), *device_));
        }
        if (ending != nullptr) steps.push_back(bind(*ending, *device_));
    }
    for (int pass = passes; pass % period_ != 0; ++pass) apply_exchanges();

    const slot guard = ending == nullptr ? slot{} : access::storage_of(remaining_)->on_device(*device_, true);
    prepared next{std::move(addresses), {}, nullptr};
    if (ending != nullptr) {
        const auto one_period = std::ssize(steps) / (passes / period_);
        next.launches = plan_resident(*device_, {steps.begin(), steps.begin() + one_period}, guard);
    }
    if (!next.launches) {
        plan ready = make_plan(*device_, steps, guard);
        next.scratch = std::move(ready.scratch);
        next.launches = driver.prepare(std::move(ready.launches), guard);
    }
    recent_.push_front(std::move(next));
    if (recent_.size() > most_prepared) recent_.pop_back();
    return *recent_.front().launches;
}

void graph_state::run() {
    if (!prepare_run()) return run_one_at_a_time();
    const auto lock = lock_runtime();
    const queue_scope scope = work_on(*device_, queue_);
    watch::note_graph(*device_, actions_.size(), 1);
    launch_claims claims(*device_);
    claim_data(claims);
    settle_layouts(1);
    sequence_for(1, nullptr).run(1);
    claims.launched();
    apply_exchanges();
}

run_result graph_state::run_until(const scalar<bool>& done, std::int64_t limit) {
    if (!prepare_run()) {
        std::int64_t passes = 0;
        for (; passes < limit && !done.get(); ++passes) run_one_at_a_time();
        return {passes, done.get()};
    }

    const auto lock = lock_runtime();
    const std::shared_ptr<storage>& counter = access::storage_of(remaining_);
    const bool native = device_->traits().native;
    const int passes = native ? period_ : (passes_per_sequence + period_ - 1) / period_ * period_;
    const step ending = scalar_step<count_pass, std::int64_t>(counter, done, remaining_);
    const step start = scalar_step<start_counting, std::int64_t>(counter, done, limit);
    trace_anew(ending);
    trace_anew(start);
    execute(start, device_);
    const queue_scope scope = work_on(*device_, queue_);
    launch_claims claims(*device_, false);
    claim_data(claims);
    settle_layouts(std::min(limit, usual_passes));
    sequence& launches = sequence_for(passes, &ending);

    std::int64_t left = limit;
    do {
        // Passes after the last do nothing, but are not free: run ahead by a fraction of what has been done.
        const std::int64_t enough = (left - 1) / passes + 1;
        const std::int64_t ahead = std::min(2 + (limit - left) / passes / 4, most_repeats);
        counter->on_device(*device_, true);
        launches.run(native ? enough : std::min(enough, ahead));
        left = remaining_.get();
    } while (left > 0);

    const std::int64_t iterations = limit + left;
    watch::note_graph(*device_, actions_.size(), iterations);
    for (std::int64_t pass = 0; pass < iterations % period_; ++pass) apply_exchanges();
    return {iterations, left < 0 || done.get()};
}

} // namespace orime::detail
