// Tracks a range of the user's memory that is present on a device, and which side is current for each part of it.
#pragma once

#include "core/runtime/memory/mirror.hpp"
#include "core/runtime/regions/byte_set.hpp"

namespace orime::detail {

/// Says what a loop, or another library, is about to do with some memory.
struct memory_use {
    bool reads = true;
    bool writes = false;
};

class present_range {
public:
    /// Nothing is copied until take() is called.
    present_range(device_state& device, const data_item& first_clause, bool has_scope);

    [[nodiscard]] mirror& data() { return data_; }
    [[nodiscard]] const mirror& data() const { return data_; }
    [[nodiscard]] const host_bytes& memory() const { return data_.memory(); }
    /// Returns the offsets of `part`, widened to whole elements and clipped to this range.
    [[nodiscard]] byte_run run_of(const host_bytes& part) const;

    /// Applies a clause at its region's start. Only the clause that `brought` the range copies it in at once.
    void take(const data_item& clause, bool brought);
    /// The clause's memory is to be copied out at the end, so what no loop writes must keep the host's value.
    void promise_copy_out(const data_item& clause);
    void update(direction way, const data_item& item);

    /// Returns whether a loop that only reads, on the current queue, can skip prepare().
    [[nodiscard]] bool is_complete() const;
    /// Returns whether a use of this part might have to copy something in.
    [[nodiscard]] bool lacks(byte_run part) const;
    /// Brings `part` up to date for a loop on this device, and notes what the loop will write.
    void prepare(byte_run part, memory_use use);
    /// Prepares for a loop that sets all of `part`, and reads none of it. Returns the runs whose upload it skipped.
    [[nodiscard]] std::vector<byte_run> prepare_overwrite(byte_run part);
    /// Call it for each of those runs if the loop could not be started.
    void undo_overwrite(byte_run part);
    /// Writes back results before the host or another device uses the memory. Throws input_error as write_back does.
    void yield(byte_run part, bool will_write);

    /// Returns whether some bytes have no baseline yet, because a queue was still downloading to them.
    [[nodiscard]] bool awaits_arrivals() const { return !arriving_.empty(); }
    /// Notes the baseline of those whose queue has since been waited for.
    void note_arrivals();

    /// Returns whether loops have written values that the host does not have yet.
    [[nodiscard]] bool has_results() const { return !ahead_.empty(); }
    [[nodiscard]] bool owes_results() const { return has_results() && !copied_out_.empty(); }
    /// Makes the copies that promise_copy_out has noted. Throws input_error as write_back does.
    void copy_out();

    /// Returns whether the memory at `moved` starts with a copy of this range, as a vector's does after it has grown.
    [[nodiscard]] bool was_copied_to(const std::byte* moved) const;
    /// Returns whether every number in the first block of `moved` differs from the one that this range held there.
    [[nodiscard]] bool was_replaced_at(const allocation& moved) const;
    /// Returns whether the range has been unmapped, or its first bytes have been reused for something else.
    [[nodiscard]] bool was_freed() const;
    /// Writes the results to the copy at `moved`, and leaves the original memory alone.
    void deliver_to(std::byte* moved);

private:
    [[nodiscard]] byte_run whole() const { return {0, memory().size}; }
    [[nodiscard]] host_bytes bytes_at(byte_run part) const { return {memory().data + part.first, part.size(), false}; }
    [[nodiscard]] std::vector<byte_run> runs_of(const data_item& item) const;
    /// Returns the runs of `part` that hold results.
    [[nodiscard]] std::vector<byte_run> results_in(byte_run part) const;

    void order_queue(byte_run part, bool writes);
    void watch_host();
    /// Returns the bytes of `part` that a download is still writing, as far as the host knows.
    [[nodiscard]] byte_set in_flight(byte_run part) const;
    /// Notes the baseline of `part`, or leaves that to note_arrivals() for the bytes that are in flight.
    void note_baseline(byte_run part);
    void note_agreement(byte_run part);
    /// Returns the whole blocks of `part` if a transfer_watch can follow their copy, or else an empty run.
    [[nodiscard]] byte_run watchable(direction way, byte_run part, const field_set& fields) const;
    /// Copies all fields, and notes that the two sides agree.
    void copy(direction way, byte_run part);
    /// Downloads the pieces of a large part that the host has not changed, and returns them.
    byte_set copy_unchanged(byte_run part);
    void want_host_values(byte_run part);
    void refresh(byte_run part);
    void begin_writing(byte_run part, bool reads);
    /// Copies results to the host, but never over what the host has changed. Where both have changed one number and the
    /// order is not known, it leaves that number as it is on both sides, and throws input_error.
    /// `clause` is the clause that asks for the copy as the range leaves the device, or null.
    void write_back(const byte_set& wanted, const data_item* clause);
    /// Uploads the numbers that the host has changed in this block.
    void adopt_host_changes(byte_run block);
    /// These two merge results into blocks that the host has changed, and return the first conflict's offset, if any.
    std::optional<std::size_t> merge(byte_run block, const std::byte* device, const byte_set& results);
    std::optional<std::size_t> merge(std::span<const byte_run> blocks, const byte_set& results);

    mirror data_;
    bool has_scope_;
    byte_set ahead_;    ///< Loops may have written these bytes since the two sides agreed.
    byte_set behind_;   ///< These bytes must be uploaded before their next use.
    byte_set blank_;    ///< These bytes are zeros that no clause has copied over.
    byte_set arriving_; ///< The host cannot have changed these bytes, whose baseline waits for a download.
    bool is_scratch_;   ///< The range comes from `create`, so what loops write over the zeros is a result.
    std::vector<data_item> copied_out_;
    std::vector<partial_use> queue_uses_;
    std::optional<host_baseline> baseline_; ///< It is empty while the host's changes cannot or need not be seen.
    bool is_unwatched_ = false;             ///< The host is idle, so it needs no baseline.
    std::size_t affordable_bytes_;          ///< This many more bytes may be compared before loops.
    bool host_came_last_ = false;           ///< Any change on the host is later than the last loop that wrote.
};

} // namespace orime::detail
