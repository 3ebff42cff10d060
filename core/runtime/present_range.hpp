// A range of the user's memory that is present on a device, and which side is current for each part of it.
// Callers hold the runtime's lock.
#pragma once

#include "core/runtime/byte_set.hpp"
#include "core/runtime/mirror.hpp"

namespace orime::detail {

/// What a loop, or another library, is about to do with some memory.
struct memory_use {
    bool reads = true;
    bool writes = false;
};

class present_range {
public:
    /// Nothing is copied yet: see take().
    present_range(device_state& device, const data_item& first_clause, bool has_scope);

    [[nodiscard]] mirror& data() { return data_; }
    [[nodiscard]] const mirror& data() const { return data_; }
    [[nodiscard]] const host_bytes& memory() const { return data_.memory(); }
    /// Its offsets, widened to whole elements and cut to this range.
    [[nodiscard]] byte_run run_of(const host_bytes& part) const;

    /// Does what a clause asks for at its start. Only the call that `brought` the range copies it in at once.
    void take(const data_item& clause, bool brought);
    /// The clause's memory is to be copied out at the end, so what no loop writes must keep the host's value.
    void promise_copy_out(const data_item& clause);
    void update(direction way, const data_item& item);

    /// A loop that only reads, on the current queue, then needs no preparing.
    [[nodiscard]] bool is_complete() const;
    /// Whether a use of this part would have to copy something in.
    [[nodiscard]] bool lacks(byte_run part) const;
    /// Before a loop on this device.
    void prepare(byte_run part, memory_use use);
    /// Before a loop on this device that sets all of `part`, and reads none of it. Gives what it has not copied in.
    [[nodiscard]] std::vector<byte_run> prepare_overwrite(byte_run part);
    /// For each of those, if the loop could not be started.
    void undo_overwrite(byte_run part);
    /// Before the host, or another device, uses the host's memory. Throws input_error as write_back does.
    void yield(byte_run part, bool will_write);

    /// Whether loops have written what the host does not have yet.
    [[nodiscard]] bool has_results() const { return !ahead_.empty(); }
    [[nodiscard]] bool owes_results() const { return has_results() && !copied_out_.empty(); }
    /// Makes the copies that were promised. Throws input_error as write_back does.
    void copy_out();

    /// Whether the memory at `moved` starts with a copy of this range, as a vector's does after it has grown.
    [[nodiscard]] bool was_copied_to(const std::byte* moved) const;
    /// Whether `moved` starts with other numbers than this range did, every one of them.
    [[nodiscard]] bool was_replaced_at(const allocation& moved) const;
    /// Whether the range is seen to be unmapped, or its start to have been used for something else.
    [[nodiscard]] bool was_freed() const;
    /// Gives the results to that copy, and leaves the original alone.
    void deliver_to(std::byte* moved);

private:
    [[nodiscard]] byte_run whole() const { return {0, memory().size}; }
    [[nodiscard]] host_bytes bytes_at(byte_run part) const { return {memory().data + part.first, part.size(), false}; }
    [[nodiscard]] std::vector<byte_run> runs_of(const data_item& item) const;
    /// The parts of `part` that hold results.
    [[nodiscard]] std::vector<byte_run> results_in(byte_run part) const;

    void order_queue(byte_run part, bool writes);
    void watch_host();
    void note_queue();
    void note_agreement(byte_run part);
    /// The whole blocks of a part whose copy a transfer_watch can follow. Otherwise it is empty.
    [[nodiscard]] byte_run watchable(byte_run part, const field_set& fields) const;
    /// Copies all fields, and notes that the two sides agree.
    void copy(direction way, byte_run part);
    /// Copies those pieces of a large part that the host has not changed, and gives them.
    byte_set copy_unchanged(byte_run part);
    void want_host_values(byte_run part);
    void refresh(byte_run part);
    void begin_writing(byte_run part, bool reads);
    /// Copies results to the host, but never over what the host has changed. Where both have changed one number and
    /// the order is not known, it leaves that number as it is on both sides, and throws input_error.
    /// `clause` is the one that asks for it as the range leaves the device, or null.
    void write_back(const byte_set& wanted, const data_item* clause);
    /// Gives the device the numbers that the host has changed in this block.
    void adopt_host_changes(byte_run block);
    /// For blocks that the host has changed. Both give the offset of the first conflict, if there is one.
    std::optional<std::size_t> merge(byte_run block, const std::byte* device, const byte_set& results);
    std::optional<std::size_t> merge(std::span<const byte_run> blocks, const byte_set& results);

    mirror data_;
    bool has_scope_;
    byte_set ahead_;  ///< Loops may have written it since the two sides agreed.
    byte_set behind_; ///< The host's values are to be copied in before the next use.
    byte_set blank_;  ///< Zeros that no clause has copied over.
    bool is_scratch_; ///< From `create`: what loops write in the zeros counts as a result.
    std::vector<data_item> copied_out_;
    std::vector<partial_use> queue_uses_;
    std::optional<host_baseline> baseline_; ///< None while the host's changes cannot or need not be seen.
    bool is_unwatched_ = false;             ///< The host is idle, or a copy may still be under way when it looks.
    std::size_t affordable_bytes_;          ///< Of comparisons before loops.
    bool host_came_last_ = false;           ///< Any change on the host is later than the last loop that wrote.
};

} // namespace orime::detail
