// Settles the layouts of the arrays that some loops use, before any of those loops is bound.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

class arranger {
public:
    explicit arranger(device_state& device) : device_(device) {}

    /// The loop is expected to run `repeats` times.
    void add(const resolved_loop& work, double repeats = 1);
    /// Pools the workloads of two arrays that a graph swaps, since each does half of the work of both.
    void share(storage& a, storage& b);
    void settle() const;

private:
    device_state& device_;
    std::map<storage*, workload> arrays_;
    std::map<mirror*, workload> mirrors_;
};

} // namespace orime::detail
