#include "core/runtime/plan.hpp"

#include "core/ir/print_log.hpp"
#include "core/lowering/scan_shape.hpp"
#include "core/runtime/dependence.hpp"
#include "core/runtime/joint_launch.hpp"
#include "core/runtime/native_plan.hpp"
#include "core/runtime/schedule.hpp"
#include "core/runtime/shared_loop.hpp"
#include "core/runtime/specialise.hpp"
#include "core/runtime/storage.hpp"
#include "core/runtime/watch/events.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

using phase = recipe::phase;

/// 2^30 lanes: more would pass the global size that some OpenCL devices allow.
constexpr std::int64_t most_lanes = std::int64_t{1} << 30;
constexpr std::int64_t most_groups = most_lanes / group_lanes;

/// A group that waits for its fence keeps the next from starting. With more groups, a second launch costs less.
std::int64_t most_fencing_groups(const device_traits& traits) { return traits.has_graphs ? 1024 : 2048; }

std::int64_t groups_for(std::int64_t items, std::int64_t each) { return (items + each - 1) / each; }

std::size_t scanned_bytes(const bound_step& scan) { return ir::size_of(scan.kernel->operands().back().type); }
std::int64_t tiles_of(const bound_step& scan) {
    return scan_shape::tiles(scan.field(header::items), scanned_bytes(scan));
}

void append_partials(device_state& device, bound_step& reduction, plan& result) {
    const loop_piece* piece = device.traits().checks ? nullptr : reduction.work->piece.get();
    // Built kernels keep them in whole nodes.
    const std::int64_t spare = device.traits().builds() && piece == nullptr ? tree::radix : 0;
    const auto column_bytes = static_cast<std::size_t>((reduction.field(header::leaves) + spare) * tree::partial_bytes);
    const auto parts = static_cast<std::size_t>(reduction.kernel->result_count());
    const slot first = piece != nullptr ? piece->results->overwritten_on(device)
                                        : result.scratch.emplace_back(device, parts * column_bytes).at(0);
    for (std::size_t part = 0; part < parts; ++part)
        reduction.slots.push_back({first.buffer, first.bits + part * column_bytes});
    reduction.slots.push_back(device.traits().has_device_fence ? device.group_counter() : slot{});
}

void append_scratch(device_state& device, bound_step& work, plan& result) {
    if (work.kernel->is_reduction()) append_partials(device, work, result);
    if (!device.traits().builds()) return;
    if (work.kernel->is_scan()) {
        const std::size_t bytes = static_cast<std::size_t>(tiles_of(work)) * 2 * scanned_bytes(work);
        work.slots.push_back(result.scratch.emplace_back(device, bytes).at(0));
    }
    if (work.kernel->prints()) {
        constexpr std::size_t words = 1 + print_log::most_records * print_log::record_words;
        result.log = result.scratch.emplace_back(device, words * sizeof(std::uint32_t)).at(0);
        device.driver().zero(result.log, words * sizeof(std::uint32_t));
        work.slots.push_back(result.log);
    }
}

/// How many of `steps` one launch runs: fused loops, and scalar arithmetic after a launch that ends in one lane.
std::size_t count_joined(const device_traits& traits, std::span<const bound_step> steps) {
    if (steps.size() == 1 || traits.checks) return 1;
    const std::size_t fused = count_fused(steps);
    if (traits.native) return fused + 1;
    const traced_kernel& main = *steps[fused].kernel;
    const auto belongs = [&](std::size_t k) {
        return k <= fused || ((main.rank() == 0 || main.is_reduction()) && steps[k].kernel->rank() == 0);
    };
    std::size_t joined = 1;
    while (joined < steps.size() && belongs(joined) && fit_in_parameters(traits, steps.first(joined + 1))) ++joined;
    return joined;
}

/// Fills in the recipe, and gives the number of groups.
std::int64_t shape_loop(const device_state& device, const bound_step& loop, recipe& order) {
    constexpr std::int64_t lanes_per_unit = 2048; // As many as one of a GPU's processors holds.
    const step& work = *loop.work;
    order.lanes = static_cast<int>(lanes_of(work));
    order.gang = work.spread.gang;
    const std::int64_t enough = groups_for(loop.field(header::items), work.code->gang_rank > 0 ? 1 : order.lanes);
    std::int64_t most = most_lanes / std::max(order.lanes, group_lanes);
    if (work.count) most = device.properties().compute_units * (lanes_per_unit / order.lanes);
    if (work.spread.num_gangs > 0) most = std::min(most, work.spread.num_gangs);
    if (work.spread.sequential) most = 1;
    order.what = work.count || work.spread.sequential || enough > most ? phase::strided_loop : phase::loop;
    return std::min(enough, most);
}

void plan_built(device_state& device, std::span<const bound_step> steps, slot guard, plan& result) {
    joint_launch joint(steps, guard);
    recipe& order = joint.order;
    order.fused = count_fused(steps);
    const bound_step& lead = steps[order.fused];
    order.skips = lead.kernel->rank() > 0 && lead.field(header::skipped) > 0;
    bool knows_shape = false;
    for (std::size_t k = 0; k <= order.fused; ++k) {
        const std::map<int, std::uint64_t> constants = find_constants(device, steps[k]);
        for (const auto& [own, bits] : constants) order.constants[order.first_slot(k) + own] = bits;
        knows_shape = !constants.empty();
    }
    for (int d = 0; d < lead.kernel->code().gang_rank; ++d)
        order.constants[header::size(lead.kernel->rank()) + d] =
            to_bits(lead.work->spread.gang[static_cast<std::size_t>(d)]);
    if (lead.work->count) order.count = lead.work->count_type, joint.slots[header::items] = lead.count;

    const auto add = [&](phase what, std::int64_t groups) {
        order.what = what;
        result.launches.push_back(joint.with_groups(device, groups, lead.work));
    };

    if (lead.kernel->rank() == 0) return add(phase::scalars, 1);
    if (lead.kernel->is_plain_loop()) {
        const std::int64_t groups = shape_loop(device, lead, order);
        return add(order.what, groups);
    }
    if (lead.kernel->is_scan() && device.traits().has_device_fence) {
        add(phase::scan_clear, groups_for(tiles_of(lead) * std::int64_t(scanned_bytes(lead) / 4), group_lanes));
        return add(phase::scan_chained, tiles_of(lead));
    }
    if (lead.kernel->is_scan()) {
        add(phase::scan_tiles, tiles_of(lead));
        add(phase::scan_sums, 1);
        return add(phase::scan_offsets, tiles_of(lead));
    }
    const bool folds = !lead.work->piece;
    order.few_leaves = !folds || lead.field(header::leaves) <= group_lanes;
    const std::int64_t groups = std::min(lead.field(header::leaves), most_groups);
    order.wide = knows_shape && suits_wide_groups(device.traits(), lead);
    if (folds && device.traits().has_device_fence && !order.wide && groups <= most_fencing_groups(device.traits()))
        return add(phase::whole_reduction, groups);
    if (order.wide) order.lanes = wide_lanes;
    add(phase::leaves, groups);
    order.wide = false, order.lanes = group_lanes;
    if (folds) add(phase::fold, 1);
}

void plan_checked(device_state& device, bound_step& work, plan& result) {
    result.checked = std::make_unique<checked_launch>(checked_launch{work, {}, {}});
    for (std::size_t k = 0; k < work.work->operands.size(); ++k)
        result.checked->regions.push_back(is_used_array(parameter_of(*work.work, k)) && count_items(*work.work) > 0
                                              ? find_present(*work.work, k, device)
                                              : nullptr);
    plan_native(device, work, result);
    result.checked->native = std::exchange(result.launches, {{.slots = {}, .checked = result.checked.get()}});
}

} // namespace

launch plan_conversion(device_state& device, const conversion& job) {
    if (!device.traits().builds()) {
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
        order.sides.push_back({side->shape.element, side->shape.rank, side->layout, side->section.has_value()});
        slots.insert(slots.end(), {side->data, {nullptr, to_bits(side->first)}});
        for (const element_index& group : {side->shape.extents, side->bounds().origin, side->bounds().extents})
            for (const std::int64_t value : group) slots.push_back({nullptr, to_bits(value)});
    }
    slots.push_back({nullptr, to_bits(job.count)});
    return launch_of(device.kernel_for(order), std::min(groups_for(job.count, group_lanes), most_groups), slots);
}

plan make_plan(device_state& device, std::span<bound_step> steps, slot guard) {
    plan result;
    for (bound_step& work : steps) append_scratch(device, work, result);

    while (!steps.empty()) {
        const traced_kernel& kernel = *steps[0].kernel;
        const bool does_nothing = kernel.is_plain_loop() && steps[0].field(header::items) == 0;
        const std::size_t joined = count_joined(device.traits(), steps);
        if (!does_nothing) {
            const std::size_t earlier = result.launches.size();
            if (device.traits().native && joined > 1)
                plan_native_fusion(device, steps.first(joined), result);
            else if (device.traits().native)
                plan_native(device, steps[0], result);
            else if (device.traits().checks)
                plan_checked(device, steps[0], result);
            else
                plan_built(device, steps.first(joined), guard, result);
            if (watch::settings().explain)
                for (const bound_step& work : steps.first(joined))
                    watch::explain(*work.work, device, std::span(result.launches).subspan(earlier));
        }
        steps = steps.subspan(joined);
    }
    return result;
}

void plan::write_log(device_state& device) const {
    if (log.buffer == nullptr) return;
    // Past the counters, which are for the user's data.
    std::uint32_t printed = 0;
    device.driver().download(&printed, log, sizeof printed, host_side::pageable);
    std::vector<std::uint32_t> words(std::size_t{std::min(printed, print_log::most_records)} * print_log::record_words);
    if (printed > 0)
        device.driver().download(words.data(), {log.buffer, log.bits + sizeof printed}, words.size() * sizeof printed,
                                 host_side::pageable);
    print_log::write(words);
    if (printed > print_log::most_records)
        fmt::print(stderr, "orime: a loop called print {} times; {} keeps the first {}\n", printed, device.name(),
                   print_log::most_records);
}

} // namespace orime::detail
