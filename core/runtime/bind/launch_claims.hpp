// Brings the user's memory up to date on the device that is about to run some loops.
#pragma once

#include "core/runtime/regions/host_baseline.hpp"
#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

/// It serves the loops of one launch, or of one run of a graph.
class launch_claims {
public:
    /// Unless `will_run` is set, the loops may not run at all, so what they would overwrite is copied in too.
    explicit launch_claims(device_state& device, bool will_run = true) : device_(device), will_run_(will_run) {}
    launch_claims(const launch_claims&) = delete;
    launch_claims& operator=(const launch_claims&) = delete;
    /// Unless launched() was called, the memory that the loops were to overwrite keeps the host's values.
    ~launch_claims();

    /// The loop's queue must be the current one.
    void add(const resolved_loop& work) {
        if (!present_table::all_in_use().empty()) claim_operands(work);
    }
    void launched() { overwritten_.clear(); }

private:
    void claim_operands(const resolved_loop& work);
    void claim_own(const resolved_loop& work, std::size_t k, const std::shared_ptr<present_range>& range);

    device_state& device_;
    bool will_run_;
    std::vector<std::pair<std::shared_ptr<present_range>, byte_run>> overwritten_;
};

} // namespace orime::detail
