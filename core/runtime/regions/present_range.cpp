#include "core/runtime/regions/present_range.hpp"

#include "core/runtime/device/transfer_watch.hpp"

namespace orime::detail {
namespace {

// Only a comparison of the host's memory before a loop can tell which of two changes came first. To keep launches
// cheap, each adds a few bytes to a budget for that, and a small range starts with enough for its first loops.
constexpr std::size_t compared_bytes_at_first = std::size_t{4} << 20;
constexpr std::size_t compared_bytes_per_launch = 512;

} // namespace

present_range::present_range(device_state& device, const data_item& first_clause, bool has_scope)
    : data_(device, first_clause.memory, first_clause.shape, first_clause.label), has_scope_(has_scope),
      blank_(whole()), is_scratch_(first_clause.kind == clause_kind::create),
      affordable_bytes_(memory().size > host_baseline::most_kept_bytes ? 0 : compared_bytes_at_first + memory().size) {
    is_unwatched_ = first_clause.host_is_idle;
    if (device.traits().audits_memory) data_.start_audit(first_clause.kind);
    if (!copies_in(first_clause) || first_clause.section) data_.zero();
    if (!is_scratch_ || !has_scope) watch_host();
}

byte_run present_range::run_of(const host_bytes& part) const {
    const std::size_t unit = data_.element_bytes();
    const std::size_t first = std::max(begin_of(part), begin_of(memory())) - begin_of(memory());
    const std::size_t last = std::min(end_of(part), end_of(memory())) - begin_of(memory());
    if (first == 0 && last == memory().size) return whole();
    return {first / unit * unit, (last + unit - 1) / unit * unit};
}

std::vector<byte_run> present_range::runs_of(const data_item& item) const {
    std::vector<byte_run> runs;
    for_each_row(item, [&](const host_bytes& row) {
        const byte_run next{begin_of(row) - begin_of(memory()), end_of(row) - begin_of(memory())};
        if (!runs.empty() && runs.back().last == next.first)
            runs.back().last = next.last;
        else
            runs.push_back(next);
    });
    return runs;
}

void present_range::order_queue(byte_run part, bool writes) {
    data_.device().queues().use(queue_uses_, {part.first, part.last, writes});
}

void present_range::watch_host() {
    if (!baseline_ && !memory().is_const && !is_unwatched_)
        baseline_.emplace(data_.device(), std::span(memory().data, memory().size), data_.element_bytes());
}

byte_set present_range::in_flight(byte_run part) const {
    byte_set found;
    const std::uintptr_t origin = begin_of(memory());
    for (const partial_use& download : data_.device().overlapped_downloads()) {
        const std::uintptr_t first = std::max(download.first, origin + part.first);
        const std::uintptr_t last = std::min(download.last, origin + part.last);
        if (first < last && !data_.device().queues().was_waited_for(download.when))
            found.add({first - origin, last - origin});
    }
    return found;
}

void present_range::note_baseline(byte_run part) {
    if (!baseline_) return;
    const byte_set pending = in_flight(part);
    if (pending.empty() && arriving_.empty()) return baseline_->note(part);
    arriving_.remove(part);
    for (const byte_run run : pending.within(part)) arriving_.add(run);
    for (const byte_run run : pending.gaps_in(part)) baseline_->note(run);
}

void present_range::note_arrivals() {
    for (const byte_run part : arriving_.within(whole())) note_baseline(part);
}

void present_range::note_agreement(byte_run part) {
    note_baseline(part);
    if (blank_.meets(part)) blank_.remove(run_of(bytes_at(part)));
}

byte_run present_range::watchable(direction way, byte_run part, const field_set& fields) const {
    if (!baseline_ || !data_.is_copied_in_pieces(way, fields)) return {};
    return baseline_->blocks_for_pieces(part, transfer_watch::piece_bytes);
}

void present_range::copy(direction way, byte_run part) {
    const byte_run blocks = way == direction::to_device ? watchable(way, part, ~field_set()) : byte_run{};
    if (blocks.size() > 0) {
        const transfer_watch watch(
            [&](std::span<const std::byte> piece) { return baseline_->note_piece(piece), true; });
        data_.copy(way, bytes_at(blocks));
        blank_.remove(blocks);
    }
    for (const byte_run rest : blocks.size() > 0 ? byte_set(blocks).gaps_in(part) : std::vector{part}) {
        data_.copy(way, bytes_at(rest));
        note_agreement(rest);
    }
}

void present_range::want_host_values(byte_run part) {
    for (const byte_run zeros : blank_.within(run_of(bytes_at(part)))) {
        for (const byte_run unwritten : ahead_.gaps_in(zeros)) behind_.add(unwritten);
        blank_.remove(zeros);
    }
}

void present_range::take(const data_item& clause, bool brought) {
    if (copies_in(clause)) {
        watch_host();
        if (brought)
            update(direction::to_device, clause);
        else if (!blank_.empty())
            for (const byte_run part : runs_of(clause)) want_host_values(part);
    }
    if (copies_out(clause)) promise_copy_out(clause);
}

void present_range::promise_copy_out(const data_item& clause) {
    watch_host();
    if (!blank_.empty())
        for (const byte_run part : runs_of(clause)) want_host_values(part);
    // Skip a clause that an earlier one covers, or the list would grow with each call of a function that has a region.
    const auto covers_it = [&](const data_item& earlier) {
        if (begin_of(clause.memory) < begin_of(earlier.memory) || end_of(earlier.memory) < end_of(clause.memory))
            return false;
        return !earlier.section ||
               (earlier.memory.size == clause.memory.size && earlier.shape.extents == clause.shape.extents &&
                clause.section && earlier.section->origin == clause.section->origin &&
                earlier.section->extents == clause.section->extents);
    };
    if (std::ranges::none_of(copied_out_, covers_it)) copied_out_.push_back(clause);
}

void present_range::update(direction way, const data_item& item) {
    const std::vector<byte_run> parts = runs_of(item);
    if (parts.empty()) return;
    order_queue({parts.front().first, parts.back().last}, way == direction::to_device);
    if (way == direction::to_host && !behind_.empty())
        for (const byte_run part : parts) refresh(run_of(bytes_at(part)));
    if (item.section)
        data_.copy(way, item);
    else
        copy(way, parts.front());
    const std::size_t unit = data_.element_bytes();
    for (const byte_run part : parts) {
        if (item.section) note_agreement(part);
        const byte_run elements{(part.first + unit - 1) / unit * unit, part.last / unit * unit};
        if (elements.first >= elements.last) continue;
        if (!behind_.empty()) behind_.remove(elements);
        if (parts.size() == 1) ahead_.remove(elements); // Thousands of rows would cost more to list than to copy again.
    }
}

// Another queue's loop may be using other elements of the same argument, so the copy uses the range exclusively.
void present_range::refresh(byte_run part) {
    if (!behind_.meets(part)) return;
    data_.claim();
    for (const byte_run old : behind_.within(part)) {
        copy(direction::to_device, old);
        behind_.remove(old);
    }
}

bool present_range::is_complete() const { return behind_.empty() && data_.device().queues().current() == 0; }

bool present_range::lacks(byte_run part) const { return behind_.meets(part) || blank_.meets(part); }

void present_range::prepare(byte_run part, memory_use use) {
    // An exit_data may yet copy it out, and could then not tell the zeros of `create` from results.
    if (is_scratch_ && !has_scope_ && !use.reads) want_host_values(part);
    refresh(part);
    order_queue(part, use.writes);
    if (use.writes) begin_writing(part, use.reads);
}

std::vector<byte_run> present_range::prepare_overwrite(byte_run part) {
    std::vector<byte_run> unsent = behind_.within(part);
    order_queue(part, true);
    for (const byte_run old : unsent) note_baseline(old);
    std::ranges::copy(blank_.within(part), std::back_inserter(unsent));
    behind_.remove(part);
    blank_.remove(part);
    begin_writing(part, false);
    return unsent;
}

void present_range::undo_overwrite(byte_run part) {
    ahead_.remove(part);
    behind_.add(part);
}

void present_range::begin_writing(byte_run part, bool reads) {
    if (is_scratch_ && blank_.meets(part)) blank_.remove(part);
    if (!ahead_.covers(part)) {
        if (baseline_) {
            for (const byte_run run : in_flight(part).within(part)) arriving_.add(run);
            baseline_->note_unknown(part);
        }
        ahead_.add(part);
    }
    affordable_bytes_ += compared_bytes_per_launch;
    host_came_last_ = false;
    if (!baseline_ || affordable_bytes_ < memory().size || memory().size > host_baseline::most_kept_bytes) return;
    if (awaits_arrivals()) return;

    affordable_bytes_ -= memory().size;
    const std::vector<byte_run> changed = baseline_->changed_blocks(whole());
    // A loop that reads would miss the host's change, so that change must still be reported as a conflict.
    if (reads && !changed.empty()) return;
    for (const byte_run block : changed) adopt_host_changes(block);
    host_came_last_ = true;
}

void present_range::yield(byte_run part, bool will_write) {
    if (ahead_.meets(part)) write_back(byte_set(part), nullptr);
    if (!will_write) return;
    blank_.remove(part);
    ahead_.remove(part);
    behind_.add(part);
}

void present_range::copy_out() {
    for (const data_item& clause : copied_out_) {
        if (!has_results()) return;
        byte_set wanted;
        for (const byte_run part : runs_of(clause)) wanted.add(run_of(bytes_at(part)));
        write_back(wanted, &clause);
    }
}

} // namespace orime::detail
