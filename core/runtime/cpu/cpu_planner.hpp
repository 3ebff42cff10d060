// Plans loops for the host's threads, which call the functions that the user's compiler has built.
#pragma once

#include "core/runtime/bind/binding.hpp"
#include "core/runtime/cpu/native_choice.hpp"

#include <unordered_map>

namespace orime::detail {

class cpu_planner : public planner {
public:
    explicit cpu_planner(device_state& device) : device_(device) {}

    void add_scratch(bound_loop& loop, plan& result) override;
    [[nodiscard]] std::size_t count_joined(std::span<const bound_loop> loops) const override;
    void add_launches(std::span<bound_loop> loops, kernel_arg guard, plan& result) override;
    launch plan_conversion(const conversion& job) override;
    [[nodiscard]] std::string explain(const bound_loop& loop) override;

private:
    struct kernel_facts {
        explicit kernel_facts(const traced_kernel& kernel);

        native_choice apart;
        native_choice aliased;
        bool is_uneven; ///< An item's time depends on its data, or is so long that even a few are worth sharing.
        std::atomic<float> unit_seconds = -1;
    };

    kernel_facts& facts_of(const bound_loop& loop);
    /// Returns the fastest native variant that handles the loop's layouts and keeps its bits.
    native_function function_for(const bound_loop& loop);
    /// Plans the launch over the items of anything but a scan. A reduction's launch stops at the leaves.
    host_launch plan_items(bound_loop& loop);

    device_state& device_;
    std::unordered_map<const traced_kernel*, kernel_facts> facts_;
};

/// Returns the launch that joins a reduction's leaves, and stores its results.
host_launch plan_fold(const bound_loop& reduction);

} // namespace orime::detail
