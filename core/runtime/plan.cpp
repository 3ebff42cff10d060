#include "core/runtime/plan.hpp"

#include "core/ir/print_log.hpp"
#include "core/runtime/built_plan.hpp"
#include "core/runtime/dependence.hpp"
#include "core/runtime/joint_launch.hpp"
#include "core/runtime/native_plan.hpp"
#include "core/runtime/shared_loop.hpp"
#include "core/runtime/storage.hpp"
#include "core/runtime/watch/events.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

void append_partials(device_state& device, bound_step& reduction, plan& result) {
    const loop_piece* piece = device.traits().checks ? nullptr : reduction.original->piece.get();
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
        const std::size_t bytes = scan_scratch_bytes(work);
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

void plan_checked(device_state& device, bound_step& work, plan& result) {
    result.checked = std::make_unique<checked_launch>(checked_launch{work, {}, {}});
    for (std::size_t k = 0; k < work.original->operands.size(); ++k)
        result.checked->regions.push_back(is_used_array(parameter_of(*work.original, k)) &&
                                                  count_items(*work.original) > 0
                                              ? find_present(*work.original, k, device)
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
    return plan_built_conversion(device, job);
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
                    watch::explain(*work.original, device, std::span(result.launches).subspan(earlier));
        }
        steps = steps.subspan(joined);
    }
    return result;
}

plan plan_trial(device_state& checker, bound_step& work, bool tries_commutation) {
    plan result;
    append_scratch(checker, work, result);
    plan_checked(checker, work, result);
    result.checked->is_trial = true;
    result.checked->tries_commutation = tries_commutation && work.kernel->is_reduction();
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
