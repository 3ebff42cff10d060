#include "core/runtime/execute.hpp"

#include "core/ir/builder.hpp"
#include "core/runtime/arrange.hpp"
#include "core/runtime/coherence.hpp"
#include "core/runtime/float_mode.hpp"
#include "core/runtime/kernel_versions.hpp"
#include "core/runtime/library_copies.hpp"
#include "core/runtime/lock.hpp"
#include "core/runtime/plan.hpp"
#include "core/runtime/proofs/refusals.hpp"
#include "core/runtime/queue_state.hpp"
#include "core/runtime/recording.hpp"
#include "core/runtime/schedule.hpp"
#include "core/runtime/shared_loop.hpp"
#include "core/runtime/storage.hpp"
#include "core/runtime/variables.hpp"
#include "core/runtime/watch/events.hpp"

#include <orime/error.hpp>

#include <algorithm>

namespace orime::detail {
namespace {

/// For scalar arithmetic and copies whose operands no device has seen.
void execute_on_host(const step& work) {
    const traced_kernel& kernel = *work.code->traced;
    const std::int64_t items = count_items(work);
    std::vector<slot> slots = header_slots(work);
    for (std::size_t k = 0; k < work.operands.size(); ++k) {
        const operand& given = work.operands[k];
        slots.push_back({given.owner ? given.owner->on_host(kernel.operands()[k].written) : nullptr, given.bits});
    }
    kernel.native()(slots.data(), 0, items);
}

} // namespace

std::optional<step> bring_up_to_date(const step& work) {
    trace_anew(work);
    std::optional<step> moved = follow_variables(work);
    refuse_stale_copies(moved ? *moved : work);
    return moved;
}

device_state* device_of(const step& work) {
    if (work.spread.on_host) return &host_device();
    if (work.device != nullptr) return work.device;
    if (!work.follows_data) return &default_device();
    for (const operand& given : work.operands)
        if (given.owner && given.owner->home() != nullptr) return given.owner->home();
    // The host has only the declared layout, and a kernel may have been compiled for another.
    const auto has_structure = [](const ir::parameter& use) { return use.element != nullptr; };
    return std::ranges::any_of(work.code->traced->operands(), has_structure) ? &default_device() : nullptr;
}

void execute(const step& work, device_state* device) {
    if (needs_count_on_host(work)) return execute(with_known_count(work), device);
    if (device == nullptr) return execute_on_host(work);

    backend& driver = device->driver();
    throw_deferred_finding();
    check_schedule(work, *device);
    if (!device->traits().checks) refuse_provable_faults(work); // That device says more about them.
    if (work.spread.on_host && work.queue) work.queue->wait();
    const queue_scope scope = work_on(*device, work.queue);
    const auto submit_all = [&](std::span<const launch> launches) {
        watch::launching(work, *device, launches, [&] {
            for (const launch& next : launches) driver.submit(next);
        });
        device->count_launches(launches.size());
    };
    last_launch& last = device->last_launch_of(work.code->traced);
    if (const launch* again = last.renew(work, *device)) return submit_all({again, 1});

    launch_claims claims(*device);
    claims.add(work);
    arranger layouts(*device);
    layouts.add(work);
    layouts.settle();
    staging copies(work, *device);
    bound_step bound = bind(work, *device, copies);
    const plan ready = make_plan(*device, {&bound, 1});
    submit_all(ready.launches);
    claims.launched();
    if (!watch::settings().explain) last.remember(bound, ready.launches); // It explains each source line.
    ready.write_log(*device);
    copies.finish(*device);
}

void submit(const step& given) {
    if (ir::builder::any_active())
        throw kernel_error("a kernel cannot start a loop or use a scalar of the host's; for a sequential loop, "
                           "use orime::range");
    require_default_float_mode();
    recording* open = recording::current();
    if (open == nullptr) claim_from_other_copies(given);
    const auto lock = lock_runtime();
    const std::optional<step> moved = bring_up_to_date(given);
    const step& work = moved ? *moved : given;
    if (work.share) return submit_shared(work);
    if (open == nullptr) return execute(work, device_of(work));

    step recorded = work;
    // A graph follows an array that has been moved from only until that is assigned again.
    for (const std::size_t k : work.code->traced->arrays())
        if (work.operands[k].owner) recorded.operands[k].owner = given.operands[k].owner;
    if (!work.follows_data) recorded.device = device_of(work);
    if (recorded.device != nullptr) require_present(work, *recorded.device);
    if (recorded.device != nullptr && !needs_count_on_host(work)) check_schedule(work, *recorded.device);
    open->add(std::move(recorded));
}

void submit(const host_call& work) {
    if (recording* open = recording::current()) return open->add(work);
    if (work.waits) orime::wait();
    work.call(work.function.get());
}

void refuse_identity(const step& work) {
    throw input_error(describe(work) + ": the identity, combined with itself, gives another value; it must leave "
                                       "every value as it is, so apply a starting value to the result instead");
}

} // namespace orime::detail
