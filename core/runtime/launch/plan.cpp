#include "core/runtime/launch/plan.hpp"

#include "core/runtime/jit/rehearsal.hpp"
#include "core/runtime/launch/explain.hpp"
#include "core/runtime/watch/settings.hpp"

namespace orime::detail {

plan make_plan(device_state& device, std::span<bound_loop> loops, kernel_arg guard) {
    planner& own = device.planner();
    plan result;
    for (bound_loop& loop : loops) own.add_scratch(loop, result);

    while (!loops.empty()) {
        const std::span joined = loops.first(loops.size() == 1 ? 1 : own.count_joined(loops));
        loops = loops.subspan(joined.size());
        if (joined[0].kernel->is_plain_loop() && joined[0].resolved->items == 0) continue;
        const std::size_t earlier = result.launches.size();
        own.add_launches(joined, guard, result);
        if (watch::settings().explain && rehearsal::current() == nullptr)
            for (const bound_loop& loop : joined) explain(loop, device, std::span(result.launches).subspan(earlier));
    }
    return result;
}

} // namespace orime::detail
