// How the groups of a resident kernel wait for each other, and pass on their partial results.
//
// Each word holds 32 bits of a value and the number of the meeting, so that it says itself when it has arrived. That
// takes one trip through memory, where a fence, a counter and a second load take three. Meetings use two halves of the
// mailbox in turn: no group can post for the next but one before all have read this one.
#pragma once

#include "core/lowering/writer.hpp"

namespace orime::detail {

class mailbox {
public:
    mailbox(kernel_writer& writer, const recipe& order);

    /// Every lane calls this before the posts of a meeting.
    void open(meeting kind);
    /// One lane does this for each sender, after a barrier. Every group must send.
    void post(const index_value& sender, const value_list& values) const;
    /// Lanes below `senders` wait for the sender of their own number, and assign its values to the variables.
    void collect(const index_value& senders, const value_list& variables) const;

private:
    [[nodiscard]] index_value place(const index_value& sender, int word) const;

    bool has_other_groups_;
    int words_;
    int cells_;
    int acquired_cells_;
    kernel_value<std::uint64_t> number_ = 0;
    bool orders_memory_ = false;
};

} // namespace orime::detail
