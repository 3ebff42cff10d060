// Undoes what a vendor's driver does to the process that it is loaded into.
//
// PoCL and its LLVM take over some fifteen signals and the alternate stack, and then skip the host's own divisions by
// zero. A driver's threads would also be handed the signals that the program blocks in order to wait for them.
#pragma once

#include "core/runtime/process/exit_order.hpp"
#include "core/support/process_cpus.hpp"

#include <array>
#include <cfenv>
#include <csignal>
#include <optional>

namespace orime::detail {

enum class driver_call {
    starts,  ///< It may start threads. They inherit a mask that blocks the program's signals, which wait meanwhile.
    compiles ///< It may take long, so signals are still delivered.
};

/// Surrounds the calls that load a driver, start it or compile, none of which is on the path of a launch. At its end
/// the program has its signal handlers back, and this thread its alternate stack, mask and floating-point environment.
class driver_scope {
public:
    explicit driver_scope(driver_call kind);
    ~driver_scope();
    driver_scope(const driver_scope&) = delete;
    driver_scope& operator=(const driver_scope&) = delete;

private:
    late_exit_scope exit_order_;
    std::array<struct sigaction, NSIG> actions_ = {};
    stack_t stack_ = {};
    sigset_t mask_ = {};
    std::fenv_t float_environment_ = {};
    std::optional<on_all_process_cpus> unpinned_;
};

} // namespace orime::detail
