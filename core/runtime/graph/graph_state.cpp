#include "core/runtime/graph/graph_state.hpp"

#include "core/runtime/bind/arrange.hpp"
#include "core/runtime/bind/placement.hpp"
#include "core/runtime/graph/library_copies.hpp"
#include "core/runtime/graph/recorded_values.hpp"
#include "core/runtime/jit/rehearsal.hpp"
#include "core/runtime/launch/execute.hpp"
#include "core/runtime/launch/explain.hpp"
#include "core/runtime/launch/plan.hpp"
#include "core/runtime/launch/queue_state.hpp"
#include "core/runtime/memory/storage.hpp"
#include "core/runtime/process/deferred_error.hpp"
#include "core/runtime/proofs/refusals.hpp"
#include "core/runtime/resolve/kernel_versions.hpp"
#include "core/runtime/resolve/resolve.hpp"
#include "core/runtime/resolve/schedule.hpp"
#include "core/runtime/watch/events.hpp"

#include <orime/control.hpp>

#include <algorithm>

namespace orime::detail {
namespace {

constexpr int longest_period = 12;
constexpr std::size_t most_prepared = longest_period + 2;
/// Layouts are chosen on the assumption that run_until makes this many passes.
constexpr std::int64_t usual_passes = 32;

struct start_counting {
    auto operator()(const auto& done, const auto& limit) const { return select(done, -limit, limit); }
};
struct count_pass {
    auto operator()(const auto& done, const auto& remaining) const { return start_counting{}(done, remaining - 1); }
};

/// Returns the number of passes after which all swaps cancel out, or 0 if that exceeds longest_period.
int find_period(std::span<const resolved_action> actions) {
    std::map<const storage*, const storage*> contents;
    const auto held_by = [&](const storage* holder) -> const storage*& {
        return contents.try_emplace(holder, holder).first->second;
    };
    for (int passes = 1; passes <= longest_period; ++passes) {
        for (const resolved_action& next : actions)
            if (const auto* both = std::get_if<exchange>(&next))
                std::swap(held_by(both->a.get()), held_by(both->b.get()));
        if (std::ranges::all_of(contents, [](const auto& entry) { return entry.first == entry.second; })) return passes;
    }
    return 0;
}

bool is_host_call(const action& next) { return std::holds_alternative<host_call>(next); }

/// Returns the device and queue of all loops, or an empty site if they differ or the host must act between loops.
site find_only_site(std::span<const resolved_action> actions) {
    site only;
    for (const resolved_action& next : actions) {
        const auto* work = std::get_if<resolved_loop>(&next);
        if (work == nullptr || work->device == nullptr) continue;
        if (work->kernel->prints() || needs_count_on_host(*work) || (work->spread.on_host && work->queue)) return {};
        if (only.device != nullptr && (only.device != work->device || only.queue != work->queue)) return {};
        only.device = work->device;
        only.queue = work->queue;
    }
    return only;
}

} // namespace

graph_state::graph_state(std::vector<action> actions)
    : recorded_(std::move(actions)), has_host_step_(std::ranges::any_of(recorded_, is_host_call)),
      remaining_(result_cell{make_scalar_storage(sizeof(std::int64_t))}) {}

graph_state::~graph_state() {
    const runtime_lock lock;
    forget_sequences();
}

void graph_state::forget_sequences() {
    for (prepared& each : recent_)
        if (!device_->usable()) static_cast<void>(each.launches.release()); // The parent process owns it.
    recent_.clear();
}

void graph_state::choose_site() {
    period_ = find_period(actions_);
    // A profile needs the time of each loop.
    site only = period_ == 0 || watch::settings().profile ? site() : find_only_site(actions_);
    if (only.device != nullptr && only.device->planner().finds_faults()) only = {};
    device_ = only.device;
    queue_ = std::move(only.queue);
}

void graph_state::claim_from_other_copies() const {
    for (const action& next : recorded_)
        if (const auto* work = std::get_if<loop_request>(&next)) detail::claim_from_other_copies(*work);
}

bool graph_state::resolve_actions() {
    throw_deferred_finding();
    for (std::size_t k = 0; k < recorded_.size(); ++k) {
        const auto* both = std::get_if<exchange>(&recorded_[k]);
        if (k == actions_.size()) {
            actions_.push_back(both != nullptr ? resolved_action(both->with_present_holders())
                                               : resolve(loop_request(std::get<loop_request>(recorded_[k]))));
        } else if (both != nullptr) {
            const exchange now = both->with_present_holders();
            const exchange before = std::exchange(std::get<exchange>(actions_[k]), now);
            has_site_ &= now.a == before.a && now.b == before.b;
        } else {
            auto& loop = std::get<resolved_loop>(actions_[k]);
            traced_kernel* const version = &trace_anew(loop);
            has_site_ &= std::exchange(loop.kernel, version) == version;
            resolve_operands_again(loop, std::get<loop_request>(recorded_[k]));
        }
        if (both == nullptr) take_present_values(std::get<resolved_loop>(actions_[k]));
    }
    if (!std::exchange(has_site_, true)) {
        forget_sequences();
        choose_site();
    }
    return device_ != nullptr;
}

reservation graph_state::reserve_data(const resolved_loop* ending) const {
    return reservation([&](reservation& list) {
        for (const resolved_action& next : actions_) {
            if (const auto* both = std::get_if<exchange>(&next)) {
                list.add(both->a.get(), data_use::write);
                list.add(both->b.get(), data_use::write);
            } else {
                reserve_operands(list, std::get<resolved_loop>(next));
            }
        }
        if (ending != nullptr) reserve_operands(list, *ending);
    });
}

void graph_state::run_one_at_a_time() const {
    for (const action& next : recorded_) {
        if (const auto* call = std::get_if<host_call>(&next)) {
            submit(*call);
        } else if (const auto* work = std::get_if<loop_request>(&next)) {
            detail::claim_from_other_copies(*work);
            loop_request own = *work;
            take_present_values(own);
            execute(std::move(own), has_host_step_ ? launch_origin::graph_with_host_step : launch_origin::graph);
        } else {
            const runtime_lock lock;
            const exchange both = std::get<exchange>(next).with_present_holders();
            swap_contents(both.a, both.b);
        }
    }
}

void graph_state::place_data(launch_claims& claims, std::int64_t passes) const {
    for (const resolved_action& next : actions_) {
        if (const auto* work = std::get_if<resolved_loop>(&next)) {
            refuse_provable_faults(*work);
            claims.add(*work);
            require_present(*work, *device_);
        }
    }
    // The layouts that are chosen here stay for the whole run.
    arranger layouts(*device_);
    for (const resolved_action& next : actions_)
        if (const auto* work = std::get_if<resolved_loop>(&next)) layouts.add(*work, static_cast<double>(passes));
    for (const resolved_action& next : actions_)
        if (const auto* both = std::get_if<exchange>(&next)) layouts.share(*both->a, *both->b);
    layouts.settle();
}

void graph_state::apply_exchanges() const {
    for (const resolved_action& next : actions_)
        if (const auto* both = std::get_if<exchange>(&next)) both->apply();
}

std::vector<kernel_arg> graph_state::bind_data(const resolved_loop* ending) const {
    std::vector<kernel_arg> addresses;
    const auto add = [&](const resolved_loop& work) {
        // There may be no pass at all, so results must not be left undefined.
        for (const operand& given :
             std::span(work.operands).last(static_cast<std::size_t>(work.kernel->result_count())))
            given.owner->on_device(*device_, true);
        const bound_loop bound = bind(work, *device_);
        addresses.insert(addresses.end(), bound.args.begin(), bound.args.end());
        addresses.push_back(bound.count);
    };
    for (const resolved_action& next : actions_) {
        if (const auto* both = std::get_if<exchange>(&next))
            addresses.insert(addresses.end(), {both->a->on_device(*device_, true), both->b->on_device(*device_, true),
                                               to_arg(both->a->layout()), to_arg(both->b->layout())});
        else
            add(std::get<resolved_loop>(next));
    }
    if (ending != nullptr) add(*ending);
    return addresses;
}

sequence& graph_state::sequence_for(int passes, const resolved_loop* ending, reservation& data) {
    device_->require_usable();
    std::vector<kernel_arg> addresses = bind_data(ending);
    data.begin_running();
    const auto found = std::ranges::find(recent_, addresses, &prepared::addresses);
    if (found != recent_.end()) {
        recent_.splice(recent_.begin(), recent_, found);
        for (const device_block& block : found->scratch) block.use(access_mode::exclusive);
        return *found->launches;
    }

    // Swapping for real is the simplest way to learn where each pass finds its arrays.
    std::vector<bound_loop> loops;
    for (int pass = 0; pass < passes; ++pass) {
        for (const resolved_action& next : actions_) {
            if (const auto* both = std::get_if<exchange>(&next))
                both->apply();
            else
                loops.push_back(bind(std::get<resolved_loop>(next), *device_));
        }
        if (ending != nullptr) loops.push_back(bind(*ending, *device_));
    }
    for (int pass = passes; pass % period_ != 0; ++pass) apply_exchanges();

    const kernel_arg guard =
        ending == nullptr ? kernel_arg{} : access::storage_of(remaining_)->on_device(*device_, true);
    plan ready;
    prepared next{std::move(addresses), {}, nullptr};
    if (ending != nullptr) {
        const std::span one_period = std::span(loops).first(loops.size() / to_bits(passes / period_));
        next.launches = device_->planner().plan_persistent(one_period, guard, ready);
        if (next.launches && watch::settings().explain)
            for (const bound_loop& loop : one_period) explain(loop, *device_, ready.launches);
    }
    if (!next.launches) {
        ready = make_plan(*device_, loops, guard);
        next.launches =
            device_->call([&](command_queue& queue) { return queue.prepare(std::move(ready.launches), guard); });
    }
    next.scratch = std::move(ready.scratch);
    recent_.push_front(std::move(next));
    if (recent_.size() > most_prepared) recent_.pop_back();
    return *recent_.front().launches;
}

template <class Run>
bool graph_state::try_as_sequence(const Run& run) {
    if (has_host_step_) return false;
    claim_from_other_copies();
    const runtime_lock lock;
    const reservation own(this, data_use::write);
    if (!resolve_actions()) return false;
    run();
    return true;
}

int graph_state::passes_per_sequence() const {
    return (device_->traits().graphs.passes_per_sequence + period_ - 1) / period_ * period_;
}

void graph_state::plan_only(int passes, const resolved_loop* ending) {
    const queue_scope scope = work_on(*device_, queue_);
    std::vector<bound_loop> loops;
    for (int pass = 0; pass < passes; ++pass) {
        for (const resolved_action& next : actions_)
            if (const auto* work = std::get_if<resolved_loop>(&next)) loops.push_back(bind_placeholders(*work));
        if (ending != nullptr) loops.push_back(bind_placeholders(*ending));
    }
    const kernel_arg guard{ending == nullptr ? nullptr : access::storage_of(remaining_).get()};
    const std::span one_period = std::span(loops).first(loops.size() / to_bits(passes / period_));
    if (plan unused; ending == nullptr || !device_->planner().plan_persistent(one_period, guard, unused))
        make_plan(*device_, loops, guard);
}

void graph_state::run_sequence() {
    if (rehearsal::current() != nullptr) return plan_only(period_, nullptr);
    reservation data = reserve_data(nullptr);
    const queue_scope scope = work_on(*device_, queue_);
    watch::note_graph(*device_, actions_.size(), 1);
    launch_claims claims(*device_);
    place_data(claims, 1);
    sequence& launches = sequence_for(1, nullptr, data);
    unlocked([&] { launches.run(1); });
    claims.launched();
    apply_exchanges();
}

std::int64_t graph_state::repeat_sequence(const scalar<bool>& done, std::int64_t limit) {
    const std::shared_ptr<storage>& counter = access::storage_of(remaining_);
    loop_request start = scalar_request<start_counting, std::int64_t>(counter, done, limit);
    start.device = device_;
    start.queue = queue_;
    execute(std::move(start));
    const resolved_loop ending = resolve(scalar_request<count_pass, std::int64_t>(counter, done, remaining_));
    const int passes = passes_per_sequence();
    if (rehearsal::current() != nullptr) {
        plan_only(passes, &ending);
        return 0;
    }

    reservation data = reserve_data(&ending);
    const queue_scope scope = work_on(*device_, queue_);
    launch_claims claims(*device_, false);
    place_data(claims, std::min(limit, usual_passes));
    const graph_tuning& tuning = device_->traits().graphs;
    sequence& launches = sequence_for(passes, &ending, data);

    std::int64_t left = limit;
    do {
        // Passes after the last do nothing but still take time, so queue ahead only a fraction of those done so far.
        const std::int64_t enough = (left - 1) / passes + 1;
        const std::int64_t ahead = std::min(2 + (limit - left) / passes / 4, tuning.most_sequences_ahead);
        counter->on_device(*device_, true);
        unlocked([&] { launches.run(ahead == 0 ? enough : std::min(enough, ahead)); });
        left = remaining_.get();
    } while (left > 0);

    watch::note_graph(*device_, actions_.size(), limit + left);
    for (std::int64_t pass = 0; pass < (limit + left) % period_; ++pass) apply_exchanges();
    return limit + left;
}

void graph_state::run() {
    if (!try_as_sequence([&] { run_sequence(); })) run_one_at_a_time();
}

run_result graph_state::run_until(const scalar<bool>& done, std::int64_t limit) {
    std::int64_t passes = 0;
    if (try_as_sequence([&] { passes = repeat_sequence(done, limit); })) return {passes, passes < limit || done.get()};
    for (; passes < limit && !done.get(); ++passes) run_one_at_a_time();
    return {passes, done.get()};
}

} // namespace orime::detail
