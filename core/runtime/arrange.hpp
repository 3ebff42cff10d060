// Settles the layouts of the arrays that some steps use, before any of them is bound. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/device_state.hpp"

namespace orime::detail {

class arranger {
public:
    explicit arranger(device_state& device) : device_(device) {}

    /// The step is expected to run `repeats` times.
    void add(const step& work, double repeats = 1);
    /// Each of two arrays that a graph swaps does half of the work of both.
    void share(storage& a, storage& b);
    void settle() const;

private:
    device_state& device_;
    std::map<storage*, workload> arrays_;
    std::map<mirror*, workload> mirrors_;
};

} // namespace orime::detail
