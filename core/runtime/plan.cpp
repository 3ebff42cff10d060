#include "core/runtime/plan.hpp"

#include "core/runtime/specialise.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

using phase = recipe::phase;

/// 2^30 lanes: more would pass the global size that some OpenCL devices allow.
constexpr std::int64_t most_groups = std::int64_t{1} << 22;
/// Statements that one thread runs in about the time that waking the others takes.
constexpr std::int64_t light_statements = 40'000;

void append_scratch(device_state& device, bound_step& reduction, plan& result) {
    const auto column_bytes = static_cast<std::size_t>(reduction.field(header::leaves) * tree::partial_bytes);
    const auto parts = static_cast<std::size_t>(reduction.kernel->result_count());
    const device_block& block = result.scratch.emplace_back(device, parts * column_bytes);
    for (std::size_t part = 0; part < parts; ++part) reduction.slots.push_back(block.at(part * column_bytes));
    reduction.slots.push_back(device.traits().has_device_fence ? device.group_counter() : slot{});
}

launch launch_of(const built_kernel& built, std::int64_t groups, const std::vector<slot>& slots) {
    launch next{built.code.get(), nullptr, groups, {}};
    next.slots.reserve(built.slots.size());
    for (const int taken : built.slots) next.slots.push_back(slots[static_cast<std::size_t>(taken)]);
    return next;
}

void plan_native(bound_step& work, plan& result) {
    const traced_kernel& kernel = *work.kernel;
    const std::int64_t items = kernel.rank() == 0 ? 1 : work.field(header::items);
    const std::int64_t size = kernel.is_reduction() ? work.field(header::leaves) : items;
    const bool light =
        size == 1 || (!kernel.has_inner_loops() && items < light_statements / (kernel.body().size() + 1));
    result.launches.push_back({nullptr, native_for(work), size, std::move(work.slots), light});
    if (kernel.is_reduction())
        result.launches.push_back({nullptr, kernel.code().fold, 1, result.launches.back().slots, true});
}

/// How many of `steps` one launch runs.
std::size_t count_joined(const device_traits& traits, std::span<const bound_step> steps) {
    constexpr std::size_t bytes_per_slot = 16; // At most an address and an offset.
    if (steps[0].kernel->rank() > 0 && !steps[0].kernel->is_reduction()) return 1;
    std::size_t joined = 1;
    std::size_t slots = steps[0].slots.size() + 1;
    for (; joined < steps.size() && steps[joined].kernel->rank() == 0; ++joined) {
        slots += steps[joined].slots.size();
        if (slots * bytes_per_slot > traits.parameter_bytes) break;
    }
    return joined;
}

std::vector<int> find_first_uses(std::span<const bound_step> steps, const std::vector<slot>& slots) {
    std::vector<bool> is_scalar(slots.size(), true); // The guard, at the end, is one.
    std::size_t position = 0;
    for (const bound_step& work : steps) {
        std::fill_n(is_scalar.begin() + static_cast<std::ptrdiff_t>(position), work.slots.size(), false);
        auto operand = position + static_cast<std::size_t>(header::size(work.kernel->rank()));
        for (const ir::parameter& use : work.kernel->operands())
            is_scalar[operand++] = use.kind == parameter_kind::scalar;
        position += work.slots.size();
    }
    std::vector<int> first_use;
    for (std::size_t k = 0; k < slots.size(); ++k) {
        std::size_t first = is_scalar[k] ? 0 : k;
        while (first < k && !(is_scalar[first] && slots[first] == slots[k])) ++first;
        first_use.push_back(static_cast<int>(first));
    }
    return first_use;
}

void plan_built(device_state& device, std::span<const bound_step> steps, slot guard, plan& result) {
    const bound_step& lead = steps.front();
    recipe order{.what = phase::scalars, .kernels = {}, .aliased = lead.aliased, .guarded = guard.buffer != nullptr};
    std::vector<slot> slots;
    for (const bound_step& work : steps) {
        order.kernels.push_back(work.kernel);
        slots.insert(slots.end(), work.slots.begin(), work.slots.end());
    }
    order.layouts = layouts_of(lead);
    order.constants = find_constants(device, lead);
    if (order.guarded) slots.push_back(guard);
    if (steps.size() > 1) order.first_use = find_first_uses(steps, slots);

    const auto add = [&](phase what, std::int64_t groups) {
        order.what = what;
        result.launches.push_back(launch_of(device.kernel_for(order, lead.label), groups, slots));
    };

    if (lead.kernel->rank() == 0) return add(phase::scalars, 1);
    if (!lead.kernel->is_reduction()) {
        const std::int64_t groups = (lead.field(header::items) + group_lanes - 1) / group_lanes;
        return add(groups > most_groups ? phase::strided_loop : phase::loop, std::min(groups, most_groups));
    }
    order.few_leaves = lead.field(header::leaves) <= group_lanes;
    const std::int64_t groups = std::min(lead.field(header::leaves), most_groups);
    order.wide = !order.constants.empty() && suits_wide_groups(device.traits(), lead);
    if (device.traits().has_device_fence && !order.wide) return add(phase::whole_reduction, groups);
    add(phase::leaves, groups);
    order.wide = false;
    add(phase::fold, 1);
}

} // namespace

launch plan_conversion(device_state& device, const conversion& job) {
    if (device.traits().native) {
        const native_function run = [](const slot* slots, std::int64_t begin, std::int64_t end) noexcept {
            convert_on_host(*static_cast<const conversion*>(slots[0].buffer), begin, end);
        };
        return {nullptr,
                run,
                job.count,
                {{const_cast<conversion*>(&job)}},
                job.count * std::ssize(job.fields) < light_statements};
    }
    recipe order{.what = phase::conversion, .kernels = {}, .fields = job.fields};
    std::vector<slot> slots;
    for (const placed_elements* side : {&job.source, &job.target}) {
        order.sides.push_back({side->shape.element, side->shape.rank, side->layout});
        slots.insert(slots.end(), {side->data, {nullptr, to_bits(side->first)}});
        for (const std::int64_t extent : side->shape.extents) slots.push_back({nullptr, to_bits(extent)});
    }
    slots.push_back({nullptr, to_bits(job.count)});
    return launch_of(device.kernel_for(order, {}), std::min((job.count + group_lanes - 1) / group_lanes, most_groups),
                     slots);
}

plan make_plan(device_state& device, std::span<bound_step> steps, slot guard) {
    plan result;
    for (bound_step& work : steps)
        if (work.kernel->is_reduction()) append_scratch(device, work, result);

    while (!steps.empty()) {
        const traced_kernel& kernel = *steps[0].kernel;
        const bool does_nothing = kernel.rank() > 0 && !kernel.is_reduction() && steps[0].field(header::items) == 0;
        const std::size_t joined = device.traits().native ? 1 : count_joined(device.traits(), steps);
        if (!does_nothing) {
            if (device.traits().native)
                plan_native(steps[0], result);
            else
                plan_built(device, steps.first(joined), guard, result);
        }
        steps = steps.subspan(joined);
    }
    return result;
}

} // namespace orime::detail
