#include "core/runtime/jit/grid_plan.hpp"

#include "core/lowering/scan_shape.hpp"
#include "core/runtime/bind/dependence.hpp"
#include "core/runtime/jit/joint_launch.hpp"
#include "core/runtime/resolve/schedule.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

using phase = kernel_key::phase;

/// More than 2^30 lanes would exceed the global size that some OpenCL devices allow.
constexpr std::int64_t most_lanes = std::int64_t{1} << 30;
constexpr std::int64_t most_groups = most_lanes / group_lanes;

std::int64_t groups_for(std::int64_t items, std::int64_t each) { return (items + each - 1) / each; }

std::size_t scanned_bytes(const bound_loop& scan) { return ir::size_of(scan.kernel->scanned_type()); }
std::int64_t tiles_of(const bound_loop& scan) {
    return scan_shape::tiles(scan.field(header::items), scanned_bytes(scan));
}

/// Plans the launches of some fused loops, a main loop, and the scalar operations after it.
class grid_planner {
public:
    grid_planner(device_state& device, kernel_table& kernels, std::span<const bound_loop> loops, kernel_arg guard,
                 plan& result)
        : device_(device), tuning_(device.traits().kernels), kernels_(kernels), joint_(loops, guard), key_(joint_.key),
          main_(loops[count_fused(loops)]), result_(result) {
        key_.fused = static_cast<std::size_t>(&main_ - loops.data());
        for (std::size_t k = 0; k <= key_.fused; ++k) {
            const std::map<int, std::uint64_t> constants = kernels.find_constants(loops[k]);
            for (const auto& [own, bits] : constants) key_.constants[key_.first_arg(k) + own] = bits;
            knows_shape_ = !constants.empty();
        }
        const resolved_loop& work = *main_.resolved;
        for (int d = 0; d < work.code->gang_rank; ++d)
            key_.constants[header::size(work.code->rank) + d] = to_bits(work.spread.gang[static_cast<std::size_t>(d)]);
        if (work.count) {
            key_.count = work.count_type;
            joint_.args[header::items] = main_.count;
        }
    }

    void add_launches() {
        if (main_.kernel->rank() == 0)
            add(phase::scalars, 1);
        else if (main_.kernel->is_scan())
            add_scan();
        else if (main_.kernel->is_reduction())
            add_reduction();
        else
            add_loop();
    }

private:
    void add(phase what, std::int64_t groups) {
        key_.what = what;
        key_.resident_groups = resident_groups();
        result_.launches.emplace_back(launch_of(kernels_.find_or_build(key_, main_.resolved), groups, joint_.args));
    }

    /// Returns the blocks per SM to ask for. Without that, a compiler saves registers and serialises a row sum's loads.
    [[nodiscard]] int resident_groups() const {
        const traced_kernel& kernel = *main_.kernel;
        if (kernel.is_library_code() && kernel.code().gang_rank > 0) return tuning_.library_gang_lanes / key_.lanes;
        if (key_.wide) return tuning_.wide.groups_per_unit;
        if (key_.few_leaves && main_.field(header::leaves) <= group_lanes) return 1;
        if (!kernel.is_reduction() || !kernel.has_inner_loops() || key_.what == phase::fold) return 0;
        return kernel.body().size() <= tuning_.short_statements ? tuning_.short_reduction_groups : 1;
    }

    [[nodiscard]] bool suits_wide_groups() const {
        const jit_tuning::wide_reduction& wide = tuning_.wide;
        std::int64_t item_bytes = 0;
        for (const ir::parameter& part : main_.kernel->results())
            item_bytes += static_cast<std::int64_t>(ir::size_of(part.type));
        const std::int64_t length = main_.field(header::leaf_length);
        return knows_shape_ && device_.traits().limits.max_gang_lanes >= wide.lanes &&
               main_.kernel->body().size() <= wide.most_statements && length >= 2 * std::int64_t{wide.lanes} &&
               length * item_bytes <= wide.most_shared_bytes;
    }

    /// Returns the lanes of an aligned_loop, or 0 if that does not pay. A warp that straddles two cache lines moves
    /// both.
    [[nodiscard]] std::int64_t aligned_lanes() const {
        const int last = main_.kernel->rank() - 1;
        const std::int64_t count = main_.field(header::count(last));
        const std::int64_t length = aligned_row_length(main_.field(header::first(last)), count);
        if (!tuning_.aligns_rows || !knows_shape_ || last == 0 || key_.fused > 0 ||
            main_.resolved->spread != schedule{} || main_.field(header::step(last)) != 1 || length == count ||
            length > count + count / 16)
            return 0;
        const std::int64_t lanes = main_.field(header::items) / count * length;
        return lanes <= INT32_MAX ? lanes : 0;
    }

    void add_loop() {
        const resolved_loop& work = *main_.resolved;
        key_.lanes = static_cast<int>(lanes_of(work));
        key_.gang = work.spread.gang;
        const std::int64_t enough = groups_for(main_.field(header::items), work.code->gang_rank > 0 ? 1 : key_.lanes);
        std::int64_t most = most_lanes / std::max(key_.lanes, group_lanes);
        if (work.count)
            most = std::int64_t{device_.properties().compute_units} * (tuning_.resident_lanes_per_unit / key_.lanes);
        if (work.spread.num_gangs > 0) most = std::min(most, work.spread.num_gangs);
        if (work.spread.sequential) most = 1;
        const bool strides = work.count || work.spread.sequential || enough > most;
        if (const std::int64_t lanes = strides ? 0 : aligned_lanes())
            return add(phase::aligned_loop, groups_for(lanes, key_.lanes));
        add(strides ? phase::strided_loop : phase::loop, std::min(enough, most));
    }

    void add_scan() {
        const std::int64_t tiles = tiles_of(main_);
        key_.is_inclusive = main_.resolved->spread.is_inclusive;
        if (device_.traits().has_device_fence) {
            key_.takes_tickets = !device_.traits().starts_groups_in_order;
            add(phase::scan_clear, groups_for((tiles + 1) * std::int64_t(scanned_bytes(main_) / 4), group_lanes));
            add(phase::scan_chained, tiles);
        } else {
            add(phase::scan_tiles, tiles);
            add(phase::scan_sums, 1);
            add(phase::scan_offsets, tiles);
        }
    }

    /// Computes a reduction's items in a launch of their own, if that pays and their values take little memory.
    bool add_items() {
        constexpr value_id short_statements = 150;
        constexpr std::int64_t most_bytes = std::int64_t{256} << 20;
        const traced_kernel& kernel = *main_.kernel;
        const std::int64_t items = main_.field(header::items);
        const auto is_long = [](const traced_kernel* each) {
            return each->has_inner_loops() || each->body().size() > short_statements;
        };
        if (!tuning_.has_slow_barriers ||
            std::ranges::none_of(std::span(key_.kernels).first(key_.fused + 1), is_long) || items == 0 ||
            items > most_bytes / tree::partial_bytes / kernel.result_count())
            return false;
        for (const ir::parameter& part : kernel.results())
            joint_.args.push_back(
                result_.scratch.emplace_back(device_.allocate(to_bits(items) * ir::size_of(part.type))).at(0));
        add(phase::items, groups_for(items, group_lanes));
        return true;
    }

    /// Returns a number of groups that the device holds at once and that share the leaves evenly. Each fences only
    /// once.
    [[nodiscard]] std::int64_t groups_at_once(std::int64_t leaves) const {
        const int asked = resident_groups();
        const std::int64_t slots = std::int64_t{device_.properties().compute_units} *
                                   (asked > 0 ? asked : tuning_.resident_lanes_per_unit / group_lanes);
        return groups_for(leaves, groups_for(leaves, slots));
    }

    /// The library's reductions of several extremes run at most once in a solve, and are its slowest kernels to
    /// compile. Their leaves and their fold can compile side by side.
    [[nodiscard]] bool compiles_in_halves() const {
        const traced_kernel& kernel = *main_.kernel;
        return kernel.is_library_code() && kernel.result_count() > 1 && !kernel.combine().contains(opcode::add);
    }

    void add_reduction() {
        if (has_tiles(*main_.resolved)) key_.tile = main_.resolved->piece->tile;
        key_.loads_items = !key_.tile && add_items();
        const bool folds = !main_.resolved->piece;
        const std::int64_t groups = std::min(main_.field(header::leaves), most_groups);
        key_.few_leaves = !folds || main_.field(header::leaves) <= group_lanes;
        key_.many_leaves = folds && main_.field(header::leaves) > tree::top;
        key_.wide = !key_.tile && !key_.loads_items && suits_wide_groups();
        if (folds && device_.traits().has_device_fence && !key_.wide && !compiles_in_halves()) {
            if (groups <= tuning_.most_fencing_groups) return add(phase::whole_reduction, groups);
            if (groups <= 2 * tuning_.most_fencing_groups && main_.kernel->body().size() <= tuning_.short_statements)
                return add(phase::whole_reduction, groups_at_once(groups));
        }
        if (key_.wide) key_.lanes = tuning_.wide.lanes;
        add(phase::leaves, groups);
        key_.wide = key_.loads_items = false;
        key_.lanes = group_lanes;
        if (folds) add(phase::fold, 1);
    }

    device_state& device_;
    const jit_tuning& tuning_;
    kernel_table& kernels_;
    joint_launch joint_;
    kernel_key& key_;
    const bound_loop& main_;
    plan& result_;
    bool knows_shape_ = false; ///< The main loop's extents are constants of its kernel.
};

} // namespace

void plan_grids(device_state& device, kernel_table& kernels, std::span<const bound_loop> loops, kernel_arg guard,
                plan& result) {
    grid_planner(device, kernels, loops, guard, result).add_launches();
}

kernel_launch plan_conversion_grid(kernel_table& kernels, const conversion& job) {
    kernel_key key{.what = phase::conversion, .kernels = {}, .fields = job.fields};
    std::vector<kernel_arg> args;
    for (const array_slice* side : {&job.source, &job.target}) {
        key.sides.push_back({side->shape.element, side->shape.rank, side->layout, side->section.has_value()});
        args.insert(args.end(), {side->data, {nullptr, to_bits(side->first)}});
        for (const element_index& group : {side->shape.extents, side->bounds().origin, side->bounds().extents})
            for (const std::int64_t value : group) args.push_back({nullptr, to_bits(value)});
    }
    args.push_back({nullptr, to_bits(job.count)});
    return launch_of(kernels.find_or_build(key, nullptr), std::min(groups_for(job.count, group_lanes), most_groups),
                     args);
}

std::size_t scan_scratch_bytes(const bound_loop& scan) {
    return static_cast<std::size_t>(tiles_of(scan) + 1) * 2 * scanned_bytes(scan); // The last counts the tickets.
}

} // namespace orime::detail
