// Plans loops for a device that compiles its kernels at run time. The device's traits hold all of its tuning.
#pragma once

#include "core/runtime/jit/kernel_table.hpp"

#include <unordered_map>

namespace orime::detail {

class jit_planner : public planner {
public:
    explicit jit_planner(device_state& device) : device_(device), kernels_(device) {}

    void add_scratch(bound_loop& loop, plan& result) override;
    [[nodiscard]] std::size_t count_joined(std::span<const bound_loop> loops) const override;
    void add_launches(std::span<bound_loop> loops, kernel_arg guard, plan& result) override;
    launch plan_conversion(const conversion& job) override;
    std::unique_ptr<sequence> plan_persistent(std::span<const bound_loop> loops, kernel_arg guard,
                                              plan& result) override;

    [[nodiscard]] const kernel_table& kernels() const { return kernels_; }

private:
    /// A plain loop that is launched again with the same extents and clauses needs no new key.
    struct last_grid {
        std::array<extent, max_loop_rank> extents = {};
        schedule spread = {};
        program* code = nullptr;
        std::int64_t groups = 0;
    };

    /// Returns a 32-bit counter for the current queue, which is zero between launches.
    kernel_arg group_counter();

    device_state& device_;
    kernel_table kernels_;
    std::unordered_map<const traced_kernel*, last_grid> last_grids_;
    std::vector<kernel_arg> spare_args_; ///< Its room saves the next launch an allocation.
    std::map<std::size_t, device_block> group_counters_;
};

} // namespace orime::detail
