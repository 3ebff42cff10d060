// Places a loop's data on its device, in the layouts that suit it. This is the second step of a launch.
#pragma once

#include "core/runtime/bind/blank_outputs.hpp"
#include "core/runtime/bind/launch_claims.hpp"
#include "core/runtime/bind/staging.hpp"

namespace orime::detail {

/// Adds all that the loop reads and writes to a reservation.
void reserve_operands(reservation& list, const resolved_loop& loop);

class placement {
public:
    /// The operands must have been reserved, and the loop's queue must be the current one.
    placement(const resolved_loop& loop, device_state& device);

    /// Returns the staged copies of the user's memory that is in no region.
    [[nodiscard]] const staging& copies() const { return copies_; }
    /// If this is never called, what the loop was to overwrite keeps its values.
    void note_launch() {
        claims_.launched();
        outputs_.launched();
    }
    /// Copies back what the loop wrote to the staged copies.
    void copy_back() { copies_.finish(device_); }

private:
    device_state& device_;
    launch_claims claims_;
    blank_outputs outputs_;
    staging copies_;
};

} // namespace orime::detail
