// What all launches of built kernels have in common: a recipe and its slots, from one or more steps.
#pragma once

#include "core/runtime/binding.hpp"

namespace orime::detail {

struct joint_launch {
    /// Each step has all of its slots. For `guard`, see backend::prepare.
    joint_launch(std::span<const bound_step> steps, slot guard);

    /// Builds the recipe's kernel, if it is new, under the name of `namesake`.
    [[nodiscard]] launch with_groups(device_state& device, std::int64_t groups, const step* namesake) const;

    recipe order{.what = recipe::phase::scalars, .kernels = {}};
    std::vector<slot> slots;
};

launch launch_of(program& built, std::int64_t groups, const std::vector<slot>& slots);

/// Whether one kernel can take the parameters of all these steps. It errs towards no.
bool fit_in_parameters(const device_traits& traits, std::span<const bound_step> steps);

} // namespace orime::detail
