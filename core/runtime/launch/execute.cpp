#include "core/runtime/launch/execute.hpp"

#include "core/runtime/bind/placement.hpp"
#include "core/runtime/cpu/host_backend.hpp"
#include "core/runtime/jit/rehearsal.hpp"
#include "core/runtime/launch/plan.hpp"
#include "core/runtime/launch/queue_state.hpp"
#include "core/runtime/launch/traffic.hpp"
#include "core/runtime/memory/storage.hpp"
#include "core/runtime/process/deferred_error.hpp"
#include "core/runtime/proofs/refusals.hpp"
#include "core/runtime/resolve/resolve.hpp"
#include "core/runtime/resolve/schedule.hpp"
#include "core/runtime/watch/events.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// Returns null for a loop that needs no device.
device_state* choose_device(const resolved_loop& loop, launch_origin origin) {
    if (origin != launch_origin::program && loop.device != nullptr) require_present(loop, *loop.device);
    // Arithmetic on what a host step has just given needs neither an upload nor a launch.
    const auto is_on_host = [](const operand& given) { return !given.owner || given.owner->is_current_on_host(); };
    if (origin == launch_origin::graph_with_host_step && loop.code->rank == 0 &&
        std::ranges::all_of(loop.operands, is_on_host))
        return nullptr;
    return device_of(loop);
}

/// Runs a scalar operation or a copy whose operands no device has used, and gives them no home device.
void execute_on_host(const resolved_loop& loop) {
    const reservation data([&](reservation& list) { reserve_operands(list, loop); });
    bound_loop bound{loop.kernel, &loop, header_args(loop)};
    for (std::size_t k = 0; k < loop.operands.size(); ++k) {
        const operand& given = loop.operands[k];
        bound.args.push_back({given.owner ? given.owner->on_host(parameter_of(loop, k).written) : nullptr, given.bits});
    }
    plan ready;
    host_device().planner().add_launches({&bound, 1}, {}, ready);
    host_device().submit(ready.launches.front());
}

void plan_only(resolved_loop& loop, device_state& device, std::int64_t items) {
    if (items > 0 && loop.code->rank == 1) loop.items = loop.counts[0] = items;
    const queue_scope queue = work_on(device, loop.queue);
    bound_loop bound = bind_placeholders(loop);
    make_plan(device, {&bound, 1});
}

void refuse_if_wrong(const resolved_loop& loop, device_state& device) {
    device.require_usable();
    throw_deferred_finding();
    check_schedule(loop, device);
    if (!device.planner().finds_faults()) refuse_provable_faults(loop);
}

void submit_launches(const resolved_loop& loop, device_state& device, std::span<const launch> launches) {
    const auto submit_all = [&] {
        device.call([&](command_queue& queue) {
            for (const launch& next : launches) queue.submit(next);
        });
    };
    if (watch::settings().watches_launches() && !launches.empty())
        watch::watch_launch(device, describe(loop), watch::settings().profile ? estimate_bytes(loop) : 0, launches,
                            submit_all);
    else
        submit_all();
    device.count_launches(launches.size());
}

} // namespace

void execute(loop_request&& request, launch_origin origin) {
    const runtime_lock lock;

    // 1. Resolve: which version of the kernel runs, over which iterations, on which memory, and where?
    resolved_loop loop = resolve(std::move(request));
    if (needs_count_on_host(loop)) read_extent(loop);
    device_state* device = choose_device(loop, origin);
    if (const rehearsal* open = rehearsal::current())
        return plan_only(loop, device == nullptr ? open->device : *device, open->items);
    if (device == nullptr) return execute_on_host(loop);
    refuse_if_wrong(loop, *device);

    // 2. Place: keep other threads off the data, and make the user's memory current on the device.
    if (loop.spread.on_host && loop.queue) loop.queue->wait();
    reservation data([&](reservation& list) { reserve_operands(list, loop); });
    const queue_scope queue = work_on(*device, loop.queue);
    placement placed(loop, *device);

    // 3. Bind: turn each operand into kernel arguments, uploading the arrays and scalars that are not there yet.
    bound_loop bound = bind(loop, *device, placed.copies());
    data.begin_running();

    // 4. Plan: choose the launches, and compile their kernels if they are new.
    const plan ready = make_plan(*device, {&bound, 1});

    // 5. Submit: queue the launches, and bring back what the host is waiting for.
    submit_launches(loop, *device, ready.launches);
    placed.note_launch();
    if (ready.after_launches) ready.after_launches();
    placed.copy_back();
}

} // namespace orime::detail
