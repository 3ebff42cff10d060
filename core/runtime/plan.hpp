// Turns steps into launches. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/checked_launch.hpp"

namespace orime::detail {

struct plan {
    std::vector<launch> launches;
    std::vector<device_block> scratch;
    slot log = {}; ///< Where a kernel that prints leaves its values.
    std::unique_ptr<checked_launch> checked = {};

    /// After the launches. It waits for them if there is a log.
    void write_log(device_state& device) const;
};

/// Loops are fused where that is safe, and scalar arithmetic joins a launch that ends in one lane. For `guard`, see
/// backend::prepare. A device that checks takes one step at a time.
plan make_plan(device_state& device, std::span<bound_step> steps, slot guard = {});

/// The job must outlive the launch on a native device.
launch plan_conversion(device_state& device, const conversion& job);

/// For a device that checks: see checked_launch::is_trial.
plan plan_trial(device_state& checker, bound_step& work, bool tries_commutation);

} // namespace orime::detail
