// A planner turns loops into launches for one kind of device. The rest of the core never asks which kind it has.
// There are three: cpu/ calls native functions, jit/ compiles kernels, and backends/check/ interprets them.
#pragma once

#include "core/layout/host_conversion.hpp"
#include "core/runtime/device/device_block.hpp"

namespace orime::detail {

struct resolved_loop;
struct bound_loop;

struct plan {
    std::vector<launch> launches;
    std::vector<device_block> scratch;
    std::function<void()> after_launches = {}; ///< If it is set, it fetches what the kernel has printed.
};

class planner {
public:
    virtual ~planner() = default;

    /// Appends the arguments that a loop needs besides its operands, such as a reduction's partial results.
    virtual void add_scratch(bound_loop& loop, plan& result) = 0;
    /// Returns how many of the leading loops it will fuse into one. `loops` holds at least two.
    [[nodiscard]] virtual std::size_t count_joined(std::span<const bound_loop> loops) const = 0;
    /// Plans the loops as one, and may consume their arguments. For `guard`, see command_queue::prepare.
    virtual void add_launches(std::span<bound_loop> loops, kernel_arg guard, plan& result) = 0;
    /// Returns the launch that copies between two layouts. The job must outlive it.
    virtual launch plan_conversion(const conversion& job) = 0;

    /// Plans whole passes of a graph as one persistent kernel, or returns null. Each pass ends by writing `guard`. One
    /// run of the sequence repeats the passes until the guard stops it, or up to a large limit.
    virtual std::unique_ptr<sequence> plan_persistent(std::span<const bound_loop> /*loops*/, kernel_arg /*guard*/,
                                                      plan& /*result*/) {
        return nullptr;
    }

    /// Returns a line for ORIME_EXPLAIN on how the loop's code was compiled, or nothing.
    [[nodiscard]] virtual std::string explain(const bound_loop& /*loop*/) { return {}; }

    /// A planner that finds faults itself is given one loop at a time, and the core skips its own proofs.
    [[nodiscard]] virtual bool finds_faults() const { return false; }
    /// Such a planner compares a kernel's two forms on made-up data, and throws kernel_error if they differ.
    virtual void run_trial(const resolved_loop& /*loop*/) {}
};

} // namespace orime::detail
