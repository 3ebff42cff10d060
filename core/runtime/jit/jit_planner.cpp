#include "core/runtime/jit/jit_planner.hpp"

#include "core/ir/print_log.hpp"
#include "core/runtime/bind/dependence.hpp"
#include "core/runtime/bind/partials.hpp"
#include "core/runtime/jit/grid_plan.hpp"
#include "core/runtime/jit/joint_launch.hpp"
#include "core/runtime/jit/persistent_plan.hpp"
#include "core/runtime/jit/rehearsal.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

/// Returns whether the loop's kernel and grid depend on nothing but its extents and clauses.
bool has_simple_grid(const resolved_loop& loop) {
    return loop.kernel->is_plain_loop() && !loop.aliased && !loop.count && !loop.piece && !loop.kernel->has_structure();
}

// These copies bypass the device's counters, which are for the user's data.
void write_print_log(device_state& device, kernel_arg log) {
    std::uint32_t printed = 0;
    std::vector<std::uint32_t> words;
    device.call([&](command_queue& queue) {
        queue.download(&printed, log, sizeof printed, host_side::pageable);
        words.resize(std::size_t{std::min(printed, print_log::max_records)} * print_log::record_words);
        if (printed > 0)
            queue.download(words.data(), {log.buffer, log.bits + sizeof printed}, words.size() * sizeof printed,
                           host_side::pageable);
    });
    print_log::write(words);
    if (printed > print_log::max_records)
        fmt::print(stderr, "orime: a loop called print {} times; {} keeps the first {}\n", printed, device.name(),
                   print_log::max_records);
}

} // namespace

kernel_arg jit_planner::group_counter() {
    const std::size_t queue = device_.queues().current();
    if (const auto found = group_counters_.find(queue); found != group_counters_.end()) return found->second.at(0);
    device_block counter = device_.allocate(sizeof(std::uint32_t));
    device_.zero(counter.at(0), sizeof(std::uint32_t));
    return group_counters_.try_emplace(queue, std::move(counter)).first->second.at(0);
}

void jit_planner::add_scratch(bound_loop& loop, plan& result) {
    if (loop.kernel->is_reduction()) {
        const loop_piece* piece = loop.resolved->piece.get();
        // A kernel that joins the leaves stores them in whole nodes of the tree, so it needs room for one node more.
        append_partials(device_, loop, loop.field(header::leaves) + (piece == nullptr ? tree::radix : 0),
                        piece == nullptr ? nullptr : piece->results.get(), result);
        loop.args.push_back(device_.traits().has_device_fence ? group_counter() : kernel_arg{});
    }
    if (loop.kernel->is_scan())
        loop.args.push_back(result.scratch.emplace_back(device_.allocate(scan_scratch_bytes(loop))).at(0));
    if (loop.kernel->prints()) {
        constexpr std::size_t bytes = (1 + print_log::max_records * print_log::record_words) * sizeof(std::uint32_t);
        const kernel_arg log = result.scratch.emplace_back(device_.allocate(bytes)).at(0);
        device_.zero(log, bytes);
        loop.args.push_back(log);
        result.after_launches = [this, log] { write_print_log(device_, log); };
    }
}

// One kernel runs the fused loops. If it ends in a single lane, it also runs the scalar operations that follow.
std::size_t jit_planner::count_joined(std::span<const bound_loop> loops) const {
    const std::size_t fused = count_fused(loops);
    const traced_kernel& main = *loops[fused].kernel;
    const auto belongs = [&](std::size_t k) {
        return k <= fused || ((main.rank() == 0 || main.is_reduction()) && loops[k].kernel->rank() == 0);
    };
    std::size_t joined = 1;
    while (joined < loops.size() && belongs(joined) && fit_in_parameters(device_.traits(), loops.first(joined + 1)))
        ++joined;
    return joined;
}

void jit_planner::add_launches(std::span<bound_loop> loops, kernel_arg guard, plan& result) {
    const resolved_loop& first = *loops[0].resolved;
    if (loops.size() > 1 || guard.buffer != nullptr || !has_simple_grid(first) || rehearsal::current() != nullptr)
        return plan_grids(device_, kernels_, loops, guard, result);

    last_grid& last = last_grids_[first.kernel];
    if (last.code != nullptr && std::ranges::equal(last.extents, first.extents) && last.spread == first.spread) {
        result.launches.emplace_back(launch_of(*last.code, last.groups, loops[0].args, std::move(spare_args_)));
        spare_args_ = std::move(loops[0].args);
        return;
    }
    plan_grids(device_, kernels_, loops, guard, result);
    const auto& planned = std::get<kernel_launch>(result.launches.back());
    last = {std::to_array(first.extents), first.spread, planned.code, planned.groups};
}

launch jit_planner::plan_conversion(const conversion& job) { return plan_conversion_grid(kernels_, job); }

std::unique_ptr<sequence> jit_planner::plan_persistent(std::span<const bound_loop> loops, kernel_arg guard,
                                                       plan& result) {
    return plan_persistent_kernel(device_, kernels_, {loops.begin(), loops.end()}, guard, result);
}

} // namespace orime::detail
