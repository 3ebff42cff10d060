// Collects the kernels that this thread's launches would compile, so that they can be compiled side by side.
#pragma once

#include "core/lowering/kernel_key.hpp"
#include "core/runtime/device/launch.hpp"

namespace orime::detail {

struct rehearsal {
    /// It is this thread's current one while it lives.
    explicit rehearsal(device_state& target);
    rehearsal(const rehearsal&) = delete;
    rehearsal& operator=(const rehearsal&) = delete;
    ~rehearsal();

    [[nodiscard]] static rehearsal* current();

    /// Runs the builds on the pool's threads. The caller does not hold the lock.
    void build_all() const;

    device_state& device;   ///< Scalar arithmetic is planned for it, since no operand has a home yet.
    std::int64_t items = 0; ///< If it is positive, each loop counts as this long.
    std::map<kernel_key, std::function<void()>> builds; ///< Each must be called under the lock.
    program stand_in;                                   ///< It takes the place of each, and is never launched or kept.
};

} // namespace orime::detail
