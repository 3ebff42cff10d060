// The grid-wide barrier of a persistent kernel. It also gives every group the partial results of all.
//
// Each 64-bit word of its buffer holds 32 bits of a value and the number of the sync, so a reader can poll the data
// itself. That takes one trip through memory, where a fence, a counter and a second load take three. Syncs alternate
// between two halves of the buffer, which is safe because no group can start sync n + 2 before all have read sync n.
#pragma once

#include "core/lowering/writer.hpp"

namespace orime::detail {

class grid_sync {
public:
    grid_sync(kernel_writer& writer, const kernel_key& key);

    /// Finds the groups that are running, which are the only ones that may wait for each other. Returns this group's
    /// number among them, and their count. The count is 0 in a group that came too late, and which must do nothing.
    /// This is the occupancy discovery of Sorensen and others (2016).
    std::pair<index_value, index_value> call_roll(kernel_writer& writer) const;

    /// Starts the next sync. Every lane must call it before any publish().
    void begin(sync_kind kind);
    /// One lane calls this for each sender, after a barrier. Every group must publish something.
    void publish(const index_value& sender, const value_list& values) const;
    /// Each lane k below `senders` waits for sender k, and assigns its values to `variables`.
    void gather(const index_value& senders, const value_list& variables) const;

private:
    [[nodiscard]] index_value place(const index_value& sender, int word) const;

    bool has_other_groups_;
    bool has_independent_lanes_;
    int words_;
    int buffer_;
    int acquiring_buffer_;
    kernel_value<std::uint64_t> sync_number_ = 0;
    bool orders_memory_ = false;
};

} // namespace orime::detail
