#include "core/runtime/built_plan.hpp"

#include "core/lowering/scan_shape.hpp"
#include "core/runtime/dependence.hpp"
#include "core/runtime/joint_launch.hpp"
#include "core/runtime/schedule.hpp"
#include "core/runtime/specialise.hpp"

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

std::size_t scanned_bytes(const bound_step& scan) { return ir::size_of(scan.kernel->scanned_type()); }
std::int64_t tiles_of(const bound_step& scan) {
    return scan_shape::tiles(scan.field(header::items), scanned_bytes(scan));
}

/// The launches of some fused loops, a main step, and the scalar arithmetic after it.
class built_planner {
public:
    built_planner(device_state& device, std::span<const bound_step> steps, slot guard, plan& result)
        : device_(device), joint_(steps, guard), order_(joint_.order), main_(steps[count_fused(steps)]),
          result_(result) {
        order_.fused = static_cast<std::size_t>(&main_ - steps.data());
        order_.skips = main_.kernel->rank() > 0 && main_.field(header::skipped) > 0;
        for (std::size_t k = 0; k <= order_.fused; ++k) {
            const std::map<int, std::uint64_t> constants = find_constants(device, steps[k]);
            for (const auto& [own, bits] : constants) order_.constants[order_.first_slot(k) + own] = bits;
            knows_shape_ = !constants.empty();
        }
        const step& work = *main_.original;
        for (int d = 0; d < work.code->gang_rank; ++d)
            order_.constants[header::size(work.code->rank) + d] =
                to_bits(work.spread.gang[static_cast<std::size_t>(d)]);
        if (work.count) {
            order_.count = work.count_type;
            joint_.slots[header::items] = main_.count;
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
        order_.what = what;
        result_.launches.push_back(joint_.with_groups(device_, groups, main_.original));
    }

    void add_loop() {
        constexpr std::int64_t lanes_per_unit = 2048; // As many as one of a GPU's processors holds.
        const step& work = *main_.original;
        order_.lanes = static_cast<int>(lanes_of(work));
        order_.gang = work.spread.gang;
        const std::int64_t enough = groups_for(main_.field(header::items), work.code->gang_rank > 0 ? 1 : order_.lanes);
        std::int64_t most = most_lanes / std::max(order_.lanes, group_lanes);
        if (work.count) most = device_.properties().compute_units * (lanes_per_unit / order_.lanes);
        if (work.spread.num_gangs > 0) most = std::min(most, work.spread.num_gangs);
        if (work.spread.sequential) most = 1;
        const bool strides = work.count || work.spread.sequential || enough > most;
        add(strides ? phase::strided_loop : phase::loop, std::min(enough, most));
    }

    void add_scan() {
        const std::int64_t tiles = tiles_of(main_);
        if (device_.traits().has_device_fence) {
            add(phase::scan_clear, groups_for(tiles * std::int64_t(scanned_bytes(main_) / 4), group_lanes));
            add(phase::scan_chained, tiles);
        } else {
            add(phase::scan_tiles, tiles);
            add(phase::scan_sums, 1);
            add(phase::scan_offsets, tiles);
        }
    }

    void add_reduction() {
        const device_traits& traits = device_.traits();
        const bool folds = !main_.original->piece;
        const std::int64_t groups = std::min(main_.field(header::leaves), most_groups);
        order_.few_leaves = !folds || main_.field(header::leaves) <= group_lanes;
        order_.wide = knows_shape_ && suits_wide_groups(traits, main_);
        if (folds && traits.has_device_fence && !order_.wide && groups <= most_fencing_groups(traits))
            return add(phase::whole_reduction, groups);
        if (order_.wide) order_.lanes = wide_lanes;
        add(phase::leaves, groups);
        order_.wide = false;
        order_.lanes = group_lanes;
        if (folds) add(phase::fold, 1);
    }

    device_state& device_;
    joint_launch joint_;
    recipe& order_;
    const bound_step& main_;
    plan& result_;
    bool knows_shape_ = false; ///< The main step's extents are constants of its kernel.
};

} // namespace

void plan_built(device_state& device, std::span<const bound_step> steps, slot guard, plan& result) {
    built_planner(device, steps, guard, result).add_launches();
}

launch plan_built_conversion(device_state& device, const conversion& job) {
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

std::size_t scan_scratch_bytes(const bound_step& scan) {
    return static_cast<std::size_t>(tiles_of(scan)) * 2 * scanned_bytes(scan);
}

} // namespace orime::detail
