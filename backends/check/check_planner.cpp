#include "backends/check/check_planner.hpp"

#include "backends/check/checked_loop.hpp"
#include "backends/check/commutation.hpp"
#include "backends/check/trial.hpp"
#include "core/runtime/bind/partials.hpp"

namespace orime::detail::check {
namespace {

checked_launch plan_checked(cpu_planner& native, device_state& device, bound_loop& loop, plan& result) {
    const resolved_loop& work = *loop.resolved;
    checked_launch checked{loop, {}, {}};
    for (std::size_t k = 0; k < work.operands.size(); ++k)
        checked.regions.push_back(is_used_array(parameter_of(work, k)) && work.items > 0 ? find_present(work, k, device)
                                                                                         : nullptr);
    native.cpu_planner::add_launches({&loop, 1}, {}, result);
    checked.native = std::exchange(result.launches, {});
    // The two forms are compared by their results, so even a piece of a loop over ranks joins its leaves.
    if (work.kernel->is_reduction() && work.piece) checked.native.emplace_back(plan_fold(checked.bound));
    return checked;
}

} // namespace

void check_planner::add_scratch(bound_loop& loop, plan& result) {
    const keep_locked until_planned; // Otherwise the plan could find a region that another thread has opened since.
    if (loop.kernel->is_reduction()) append_partials(device_, loop, loop.field(header::leaves), nullptr, result);
}

void check_planner::add_launches(std::span<bound_loop> loops, kernel_arg /*guard*/, plan& result) {
    auto task = [checked = plan_checked(*this, device_, loops[0], result)](std::int64_t, std::int64_t) {
        run_checked(checked);
    };
    result.launches.emplace_back(host_launch{std::move(task), 1, true});
}

void check_planner::run_trial(const resolved_loop& loop) {
    // Both forms of an ordinary kernel come from its IR, so they need no comparing.
    if (loop.code->lifted != nullptr) {
        const bound_loop bound{loop.kernel, &loop, {}};
        actors clock(bound);
        return require_commutation(decoded_function(loop.kernel->combine()), clock);
    }
    cpu_planner native(device_); // A planner caches by kernel, and a kernel that fails is destroyed.
    for_each_made_up_loop(loop, [&](bound_loop& made_up, bool is_first) {
        plan scratch;
        add_scratch(made_up, scratch);
        checked_launch checked = plan_checked(native, device_, made_up, scratch);
        checked.is_trial = true;
        checked.tries_commutation = is_first && loop.kernel->is_reduction();
        run_checked(checked);
    });
}

} // namespace orime::detail::check
