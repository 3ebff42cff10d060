#include "core/runtime/jit/persistent_plan.hpp"

#include "core/runtime/bind/dependence.hpp"
#include "core/runtime/jit/joint_launch.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

constexpr std::size_t most_loops = 128;

class persistent_sequence : public sequence {
public:
    persistent_sequence(command_queue& queue, kernel_arg mailbox, std::size_t bytes, launch only)
        : queue_(queue), sync_buffer_(mailbox), bytes_(bytes), launch_(std::move(only)) {}

    void run(std::int64_t /*repeats*/) override {
        queue_.zero(sync_buffer_, bytes_);
        queue_.submit(launch_);
    }

private:
    command_queue& queue_;
    kernel_arg sync_buffer_;
    std::size_t bytes_;
    launch launch_;
};

bool is_loop(const bound_loop& work) { return work.kernel->rank() > 0; }

/// Returns the most leaves that any of the loops has, or 0 if they cannot be one kernel.
std::int64_t count_leaves(const device_state& device, std::span<const bound_loop> loops) {
    if (loops.size() > most_loops || !fit_in_parameters(device.traits(), loops)) return 0;
    const jit_tuning::persistent_kernel& limits = device.traits().kernels.persistent;
    std::int64_t leaves = 0;
    value_id statements = 0;
    int parts = 0;
    int reductions = 0;
    for (const bound_loop& work : loops) {
        statements += work.kernel->body().size();
        if (!is_loop(work)) continue;
        if (!can_share_launch(work) || work.field(header::leaf_length) != tree::lanes) return 0;
        parts += work.kernel->result_count();
        reductions += work.kernel->is_reduction() ? 1 : 0;
        leaves = std::max(leaves, work.field(header::leaves));
    }
    if (!device.traits().has_device_fence && reductions > limits.most_reductions_alone) return 0;
    return statements <= limits.most_statements && parts <= limits.most_result_parts ? leaves : 0;
}

// Near pairs come first, since their syncs also serve the pairs around them. The loops form a ring.
std::vector<sync_kind> place_syncs(std::span<const bound_loop> loops) {
    std::vector<sync_kind> after;
    for (const bound_loop& work : loops)
        after.push_back(work.kernel->is_reduction() ? sync_kind::barrier : sync_kind::none);
    for (std::size_t distance = 1; distance <= loops.size(); ++distance) {
        for (std::size_t first = 0; first < loops.size(); ++first) {
            const sync_kind needed = sync_between(loops[first], loops[(first + distance) % loops.size()]);
            std::size_t strongest = first;
            for (std::size_t k = first; k < first + distance; ++k)
                if (after[k % loops.size()] > after[strongest]) strongest = k % loops.size();
            after[strongest] = std::max(after[strongest], needed);
        }
    }
    return after;
}

} // namespace

std::unique_ptr<sequence> plan_persistent_kernel(device_state& device, kernel_table& kernels,
                                                 std::vector<bound_loop> loops, kernel_arg guard, plan& result) {
    const jit_tuning::persistent_kernel& limits = device.traits().kernels.persistent;
    const bool groups_can_sync = device.traits().has_device_fence;
    const std::int64_t units = device.properties().compute_units;
    const std::int64_t most_leaves = groups_can_sync
                                         ? std::min<std::int64_t>(tree::lanes, limits.groups_per_unit * units)
                                         : limits.most_leaves_alone;
    const std::int64_t leaves = count_leaves(device, loops);
    if (leaves == 0 || leaves > most_leaves) return nullptr;

    for (bound_loop& work : loops) work.args.resize(static_cast<std::size_t>(arg_count(*work.kernel)));
    joint_launch joint(loops, guard);
    const std::int64_t groups = groups_can_sync ? leaves : 1;
    joint.key.what = kernel_key::phase::persistent;
    joint.key.syncs = place_syncs(loops);
    joint.key.resident_groups = groups == 1 ? 0 : static_cast<int>((groups + units - 1) / units);
    joint.key.calls_roll = groups > 1 && !device.traits().has_cooperative_launch;
    joint.key.has_independent_lanes = device.traits().has_independent_lanes;
    for (const bound_loop& one : loops)
        for (const bound_loop& other : loops) joint.key.aliased |= overlap_unevenly(one, other);

    const std::size_t bytes = grid_sync_bytes(joint.key);
    const kernel_arg mailbox = result.scratch.emplace_back(device.allocate(bytes)).at(0);
    joint.args.insert(joint.args.end(), 2, mailbox);
    program& built = kernels.find_or_build(joint.key, std::ranges::find_if(loops, is_loop)->resolved);
    kernel_launch only = launch_of(built, groups, joint.args);
    only.is_cooperative = groups > 1 && !joint.key.calls_roll;
    return std::make_unique<persistent_sequence>(device.queues().commands(), mailbox, bytes,
                                                 result.launches.emplace_back(std::move(only)));
}

} // namespace orime::detail
