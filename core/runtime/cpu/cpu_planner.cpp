#include "core/runtime/cpu/cpu_planner.hpp"

#include "core/runtime/bind/dependence.hpp"
#include "core/runtime/bind/partials.hpp"
#include "core/runtime/cpu/native_fusion.hpp"
#include "core/runtime/cpu/native_scan.hpp"
#include "core/runtime/cpu/shared_leaves.hpp"
#include "core/runtime/cpu/tile_launch.hpp"
#include "core/runtime/cpu/vectorisation.hpp"
#include "core/runtime/resolve/schedule.hpp"
#include "core/runtime/watch/settings.hpp"
#include "core/support/instruction_set.hpp"

#include <fmt/format.h>

namespace orime::detail {
namespace {

/// One thread runs this many statements in about the time that waking the others takes.
constexpr std::int64_t serial_statements = 40'000;
constexpr value_id long_statements = 200;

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

bool is_too_short_to_share(const bound_loop& loop) {
    const traced_kernel& kernel = *loop.kernel;
    const std::int64_t items = loop.resolved->items;
    return items <= 1 || (!kernel.has_inner_loops() && items < serial_statements / (kernel.body().size() + 1));
}

bool is_too_small_to_share(const bound_loop& loop) { return size_of_launch(loop) <= 1 || is_too_short_to_share(loop); }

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

cpu_planner::kernel_facts::kernel_facts(const traced_kernel& kernel)
    : apart(choose_native_variants(kernel, false)), aliased(choose_native_variants(kernel, true)),
      is_uneven(kernel.has_inner_loops() || kernel.body().contains(opcode::if_true) ||
                (kernel.is_reduction() && kernel.body().size() > long_statements)) {}

cpu_planner::kernel_facts& cpu_planner::facts_of(const bound_loop& loop) {
    return facts_.try_emplace(loop.kernel, *loop.kernel).first->second;
}

native_function cpu_planner::function_for(const bound_loop& loop) {
    const auto kind = static_cast<std::size_t>(addressing_for(loop));
    if (loop.resolved->spread.sequential || gathers_scattered_fields(loop))
        return choose_variant(loop.kernel->code().native[kind], false);
    const kernel_facts& known = facts_of(loop);
    return (loop.resolved->aliased ? known.aliased : known.apart).functions[kind];
}

std::string cpu_planner::explain(const bound_loop& loop) {
    const addressing kind = addressing_for(loop);
    const native_variants& variants = loop.kernel->code().native[static_cast<std::size_t>(kind)];
    const native_function chosen = function_for(loop);
    const std::string_view risk = (loop.resolved->aliased ? facts_of(loop).aliased : facts_of(loop).apart).why_scalar;
    const std::string_view why = loop.resolved->spread.sequential ? "it is sequential"
                                 : !risk.empty()                  ? risk
                                 : gathers_scattered_fields(loop)
                                     ? "it gathers records whose fields lie apart, for which single loads are faster"
                                 : kind >= addressing::strided
                                     ? "its arrays mix layouts, or have one that is known only at run time"
                                 : variants.vector == nullptr  ? "it was compiled without vectors, to shorten the build"
                                 : chosen == variants.portable ? "the processor, or ORIME_CPU_ISA, does not allow AVX2"
                                                               : why_compiled_as_scalar(*loop.kernel, chosen);
    if (!why.empty()) return fmt::format("not vectorised: {}", why);
    if (!variants.is_optimised) return "not vectorised: it was built without optimisation";
    return fmt::format("vectorised for {}", chosen == variants.avx512      ? "AVX-512"
                                            : variants.portable != nullptr ? "AVX2"
                                                                           : "the processor that it was built for");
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
    kernel_call call{function_for(loop), watch::settings().explain ? loop.args : std::move(loop.args)};
    if (!work.spread.sequential && !work.count) return {std::move(call), size, is_serial};
    const std::int64_t shares = work.spread.sequential ? 1 : device_.properties().compute_units;
    return {call_in_shares{std::move(call), shares, loop.count, work.count_type}, shares, work.spread.sequential};
}

void cpu_planner::add_launches(std::span<bound_loop> loops, kernel_arg /*guard*/, plan& result) {
    bound_loop& main = loops.back();
    if (main.kernel->is_scan())
        return plan_native_scan(device_, main, function_for(main), is_too_small_to_share(main), result);

    const bool reduces = main.kernel->is_reduction();
    std::optional<host_launch> fold;
    if (reduces && !main.resolved->piece) fold = plan_fold(main);
    if (reduces) main.args.push_back({nullptr, tree::lanes}); // This is the lane_window.
    if (has_tiles(*main.resolved)) {
        result.launches.emplace_back(plan_tiles(main, function_for(main), is_too_small_to_share(main)));
        return;
    }
    const auto is_uneven = [&](const bound_loop& loop) {
        return facts_of(loop).is_uneven && !is_too_short_to_share(loop);
    };
    const bool is_timed =
        !main.resolved->spread.sequential && !main.resolved->count && std::ranges::any_of(loops, is_uneven);
    const std::int64_t unit = reduces ? main.field(header::leaf_length) : 1;

    host_launch items;
    if (is_timed && reduces) {
        std::vector<host_launch> fused;
        for (bound_loop& loop : loops.first(loops.size() - 1)) fused.push_back(plan_items(loop));
        items = plan_lanes(std::move(fused), function_for(main), *main.kernel, main.args);
    } else if (loops.size() == 1) {
        items = plan_items(main);
    } else {
        std::vector<host_launch> parts;
        for (bound_loop& loop : loops) parts.push_back(plan_items(loop));
        items = fuse_in_chunks(std::move(parts), unit);
    }
    if (is_timed) items.unit_seconds = &facts_of(main).unit_seconds;
    result.launches.emplace_back(std::move(items));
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
