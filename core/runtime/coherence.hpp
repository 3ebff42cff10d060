// Gives each user of the host's memory its current values, wherever a data region has left them.
// Callers hold the runtime's lock.
#pragma once

#include "core/runtime/host_baseline.hpp"
#include "core/runtime/present_table.hpp"

namespace orime::detail {

/// Before `user`, which may be null, reads the host's copy of this memory or works on its own: every other device hands
/// over its results and, if the memory will be written, learns that its copy is out of date.
void yield_to(const device_state* user, const host_bytes& memory, bool will_write);

/// The same, after following any container that has given up this memory or moved to it.
void claim_memory(const host_bytes& memory, const device_state* user, bool will_write);

/// Makes the user's memory current for the steps of one launch, or of one run of a graph.
class launch_claims {
public:
    /// Unless `will_run`, the steps may not run at all, so what they would overwrite is copied in too.
    explicit launch_claims(device_state& device, bool will_run = true) : device_(device), will_run_(will_run) {}
    launch_claims(const launch_claims&) = delete;
    launch_claims& operator=(const launch_claims&) = delete;
    /// If the launch has failed, what it was to overwrite still has the host's values.
    ~launch_claims();

    /// The step has been traced. Its queue is the current one.
    void add(const step& work) {
        if (!present_table::all_in_use().empty()) claim_operands(work);
    }
    void launched() { overwritten_.clear(); }

private:
    void claim_operands(const step& work);
    void claim_own(const step& work, std::size_t k, const std::shared_ptr<present_range>& range);

    device_state& device_;
    bool will_run_;
    std::vector<std::pair<std::shared_ptr<present_range>, byte_run>> overwritten_;
};

} // namespace orime::detail
