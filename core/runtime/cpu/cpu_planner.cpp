#include "core/runtime/cpu/cpu_planner.hpp"

#include "core/runtime/bind/dependence.hpp"
#include "core/runtime/bind/partials.hpp"
#include "core/runtime/cpu/native_fusion.hpp"
#include "core/runtime/cpu/native_scan.hpp"
#include "core/runtime/resolve/schedule.hpp"

namespace orime::detail {
namespace {

/// One thread runs this many statements in about the time that waking the others takes.
constexpr std::int64_t serial_statements = 40'000;

/// Returns the fastest addressing that handles all of the loop's layouts.
addressing addressing_for(const bound_loop& work) {
    bool all_declared = true;
    bool all_split = true;
    bool any_code = false;
    work.for_each_layout([&](std::size_t k, const arrangement& layout) {
        const ir::parameter& use = work.kernel->operands()[k];
        if (!use.has_dynamic_layout || !is_used_array(use)) return;
        all_declared &= layout == as_declared;
        all_split &= layout == arrangement{.split = use.element->is_record};
        any_code |= layout.code != nullptr;
    });
    if (any_code) return addressing::indirect;
    return all_declared ? addressing::declared : all_split ? addressing::split : addressing::strided;
}

/// Where the fields of a gathered record lie apart, a CPU's vector gathers are slower than single loads.
bool gathers_scattered_fields(const bound_loop& work) {
    bool found = false;
    work.for_each_layout([&](std::size_t k, const arrangement& layout) {
        if (!layout.split) return;
        for (const ir::access_site& site : work.kernel->use_of(k).on_cpu)
            for (const ir::index_stride& index : site.indices) found |= index.how == ir::index_stride::kind::scattered;
    });
    return found;
}

/// Returns the number of units that the threads share: a reduction's leaves, or else the items.
std::int64_t size_of_launch(const bound_loop& loop) {
    return loop.kernel->is_reduction() ? loop.field(header::leaves) : loop.resolved->items;
}

bool is_too_small_to_share(const bound_loop& loop) {
    const traced_kernel& kernel = *loop.kernel;
    return size_of_launch(loop) <= 1 ||
           (!kernel.has_inner_loops() && loop.resolved->items < serial_statements / (kernel.body().size() + 1));
}

/// Calls a kernel's function on a range of its items.
struct kernel_call {
    native_function function;
    std::vector<kernel_arg> arguments;

    void operator()(std::int64_t begin, std::int64_t end) const { function(arguments.data(), begin, end); }
};

/// Calls a kernel's function on equal shares of its items, whose number may be known only when the launch runs.
struct call_in_shares {
    kernel_call call;
    std::int64_t shares;
    kernel_arg count; ///< This is the scalar that is the loop's extent, if there is one.
    number_type count_type;

    void operator()(std::int64_t first_share, std::int64_t end_share) const {
        const std::int64_t items = count.buffer == nullptr ? from_bits<std::int64_t>(call.arguments[header::items].bits)
                                                           : read_count(address<void>(count), count_type);
        const auto start_of = [&](std::int64_t k) { return items / shares * k + std::min(k, items % shares); };
        if (start_of(first_share) < start_of(end_share)) call(start_of(first_share), start_of(end_share));
    }
};

} // namespace

native_function cpu_planner::function_for(const bound_loop& loop) {
    const auto kind = static_cast<std::size_t>(addressing_for(loop));
    if (loop.resolved->spread.sequential || gathers_scattered_fields(loop))
        return loop.kernel->code().native[kind].ordered;
    auto known = choices_.find(loop.kernel);
    if (known == choices_.end()) known = choices_.emplace(loop.kernel, choose_native_variants(*loop.kernel)).first;
    return (loop.resolved->aliased ? known->second.aliased : known->second.apart)[kind];
}

void cpu_planner::add_scratch(bound_loop& loop, plan& result) {
    if (!loop.kernel->is_reduction()) return;
    const loop_piece* piece = loop.resolved->piece.get();
    append_partials(device_, loop, loop.field(header::leaves), piece == nullptr ? nullptr : piece->results.get(),
                    result);
}

std::size_t cpu_planner::count_joined(std::span<const bound_loop> loops) const { return count_fused(loops) + 1; }

host_launch cpu_planner::plan_items(bound_loop& loop) {
    const resolved_loop& work = *loop.resolved;
    const std::int64_t size = size_of_launch(loop);
    const bool is_serial = is_too_small_to_share(loop);
    kernel_call call{function_for(loop), std::move(loop.args)};
    if (!work.spread.sequential && !work.count) return {std::move(call), size, is_serial};
    const std::int64_t shares = work.spread.sequential ? 1 : device_.properties().compute_units;
    return {call_in_shares{std::move(call), shares, loop.count, work.count_type}, shares, work.spread.sequential};
}

void cpu_planner::add_launches(std::span<bound_loop> loops, kernel_arg /*guard*/, plan& result) {
    bound_loop& main = loops.back();
    if (main.kernel->is_scan())
        return plan_native_scan(device_, main, function_for(main), is_too_small_to_share(main), result);

    std::optional<host_launch> fold;
    if (main.kernel->is_reduction() && !main.resolved->piece) fold = plan_fold(main);
    if (loops.size() == 1) {
        result.launches.emplace_back(plan_items(main));
    } else {
        const std::int64_t unit = main.kernel->is_reduction() ? main.field(header::leaf_length) : 1;
        std::vector<host_launch> parts;
        for (bound_loop& loop : loops) parts.push_back(plan_items(loop));
        result.launches.emplace_back(fuse_in_chunks(std::move(parts), unit));
    }
    if (fold) result.launches.emplace_back(std::move(*fold));
}

launch cpu_planner::plan_conversion(const conversion& job) {
    return host_launch{[&job](std::int64_t begin, std::int64_t end) { convert_on_host(job, begin, end); }, job.count,
                       job.count * std::ssize(job.fields) < serial_statements};
}

host_launch plan_fold(const bound_loop& reduction) {
    return {kernel_call{reduction.kernel->code().fold, reduction.args}, 1, true};
}

} // namespace orime::detail
