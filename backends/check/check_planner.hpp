// Plans each loop as a run of the interpreter, followed by a run of the native form for comparison.
#pragma once

#include "core/runtime/cpu/cpu_planner.hpp"

namespace orime::detail::check {

class check_planner : public cpu_planner {
public:
    explicit check_planner(device_state& device) : cpu_planner(device), device_(device) {}

    void add_scratch(bound_loop& loop, plan& result) override;
    [[nodiscard]] std::size_t count_joined(std::span<const bound_loop> /*loops*/) const override { return 1; }
    void add_launches(std::span<bound_loop> loops, kernel_arg guard, plan& result) override;
    [[nodiscard]] bool finds_faults() const override { return true; }
    void run_trial(const resolved_loop& loop) override;

private:
    device_state& device_;
};

} // namespace orime::detail::check
