#include "core/runtime/resident_plan.hpp"

#include "core/runtime/dependence.hpp"
#include "core/runtime/joint_launch.hpp"
#include "core/runtime/watch/events.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

constexpr value_id most_statements = 4000;
constexpr int most_result_parts = 12; ///< Each takes 2 KiB of shared memory.
constexpr std::size_t most_steps = 128;
/// Two groups leave a lane 128 registers.
constexpr std::int64_t most_groups_per_unit = 2;
/// Where groups cannot wait for each other, one takes the leaves in turn.
constexpr std::int64_t most_leaves_alone = 2;
/// PoCL, one such device, takes seconds to compile each reduction within a loop.
constexpr int most_reductions_alone = 1;

class resident_sequence : public sequence {
public:
    resident_sequence(device_state& device, joint_launch joint, std::int64_t groups, const step* namesake)
        : device_(device), bytes_(mailbox_bytes(joint.order)), mailbox_(device, bytes_) {
        joint.slots.insert(joint.slots.end(), 2, mailbox_.at(0));
        launch_ = joint.with_groups(device, groups, namesake);
        launch_.code->cooperative = joint.order.resident_groups > 0;
    }

    void run(std::int64_t /*repeats*/) override {
        mailbox_.use(access_mode::exclusive);
        device_.driver().zero(mailbox_.at(0), bytes_);
        device_.driver().submit(launch_);
    }

    [[nodiscard]] const launch& only_launch() const { return launch_; }

private:
    device_state& device_;
    std::size_t bytes_;
    device_block mailbox_;
    launch launch_;
};

bool is_loop(const bound_step& work) { return work.kernel->rank() > 0; }

/// The most that any loop has, or 0 if the steps cannot be one kernel.
std::int64_t count_leaves(const device_state& device, std::span<const bound_step> steps) {
    if (steps.size() > most_steps || !fit_in_parameters(device.traits(), steps)) return 0;
    std::int64_t leaves = 0;
    value_id statements = 0;
    int parts = 0;
    int reductions = 0;
    for (const bound_step& work : steps) {
        statements += work.kernel->body().size();
        if (!is_loop(work)) continue;
        if (!can_share_launch(work) || work.field(header::leaf_length) != tree::lanes) return 0;
        parts += work.kernel->result_count();
        reductions += work.kernel->is_reduction() ? 1 : 0;
        leaves = std::max(leaves, work.field(header::leaves));
    }
    if (!device.traits().has_cooperative_launch && reductions > most_reductions_alone) return 0;
    return statements <= most_statements && parts <= most_result_parts ? leaves : 0;
}

// Near pairs come first, since their meetings also serve the pairs around them. The steps form a ring.
std::vector<meeting> place_meetings(std::span<const bound_step> steps) {
    std::vector<meeting> after;
    for (const bound_step& work : steps)
        after.push_back(work.kernel->is_reduction() ? meeting::arrival : meeting::none);
    for (std::size_t distance = 1; distance <= steps.size(); ++distance) {
        for (std::size_t first = 0; first < steps.size(); ++first) {
            const meeting needed = meeting_between(steps[first], steps[(first + distance) % steps.size()]);
            std::size_t strongest = first;
            for (std::size_t k = first; k < first + distance; ++k)
                if (after[k % steps.size()] > after[strongest]) strongest = k % steps.size();
            after[strongest] = std::max(after[strongest], needed);
        }
    }
    return after;
}

} // namespace

std::unique_ptr<sequence> plan_resident(device_state& device, std::vector<bound_step> steps, slot guard) {
    const bool cooperates = device.traits().has_cooperative_launch;
    const std::int64_t units = device.properties().compute_units;
    const std::int64_t most_leaves =
        cooperates ? std::min<std::int64_t>(tree::lanes, most_groups_per_unit * units) : most_leaves_alone;
    const std::int64_t leaves = device.traits().builds() ? count_leaves(device, steps) : 0;
    if (leaves == 0 || leaves > most_leaves) return nullptr;

    for (bound_step& work : steps) work.slots.resize(static_cast<std::size_t>(slot_count(*work.kernel)));
    joint_launch joint(steps, guard);
    const std::int64_t groups = cooperates ? leaves : 1;
    joint.order.what = recipe::phase::resident;
    joint.order.meetings = place_meetings(steps);
    joint.order.resident_groups = groups == 1 ? 0 : static_cast<int>((groups + units - 1) / units);
    for (const bound_step& one : steps)
        for (const bound_step& other : steps) joint.order.aliased |= overlap_unevenly(one, other);

    auto ready = std::make_unique<resident_sequence>(device, std::move(joint), groups,
                                                     std::ranges::find_if(steps, is_loop)->original);
    if (watch::settings().explain)
        for (const bound_step& work : steps) watch::explain(*work.original, device, {&ready->only_launch(), 1});
    return ready;
}

} // namespace orime::detail
