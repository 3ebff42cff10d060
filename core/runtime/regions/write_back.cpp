// Copies the results in a present range back to a host that may have changed the same memory, or moved it.
#include "core/runtime/device/transfer_watch.hpp"
#include "core/runtime/regions/present_range.hpp"
#include "core/runtime/watch/describe.hpp"
#include "core/support/host_memory.hpp"

#include <fmt/format.h>

#include <mutex>

namespace orime::detail {
namespace {

/// Calls visit(number, field) for each number in a run of whole elements.
template <class Visit>
void for_each_number(const element_type& element, byte_run elements, const Visit& visit) {
    for (std::size_t start = elements.first; start < elements.last; start += to_bits(element.size.declared)) {
        for (std::size_t field = 0; field < element.fields.size(); ++field) {
            const std::size_t first = start + to_bits(element.fields[field].place.declared);
            visit(byte_run{first, first + to_bits(element.fields[field].place.size)}, field);
        }
    }
}

bool same_bytes(const std::byte* a, const std::byte* b, byte_run number) {
    return std::memcmp(a, b, number.size()) == 0;
}

} // namespace

std::vector<byte_run> present_range::results_in(byte_run part) const {
    std::vector<byte_run> found;
    for (const byte_run written : ahead_.within(part))
        for (const byte_run copied : blank_.gaps_in(written)) found.push_back(copied);
    return found;
}

void present_range::adopt_host_changes(byte_run block) {
    byte_set changed;
    for_each_number(*data_.shape().element, block, [&](byte_run number, std::size_t /*field*/) {
        if (!same_bytes(memory().data + number.first, baseline_->kept(number.first), number)) changed.add(number);
    });
    data_.claim();
    for (const byte_run part : changed.within(block)) data_.copy(direction::to_device, bytes_at(part));
    baseline_->note(block);
}

std::optional<std::size_t> present_range::merge(byte_run block, const std::byte* device, const byte_set& results) {
    const element_type& element = *data_.shape().element;
    const auto is_result = [&](byte_run number, std::size_t field) {
        return data_.written_fields()[field] && results.covers(number);
    };
    std::byte* host = memory().data + block.first;
    const std::byte* before = baseline_->kept(block.first);
    std::vector<std::byte> guess;
    if (before == nullptr) {
        // A checksum can confirm a guess at the baseline: the host has changed no result, or loops changed nothing.
        guess.assign(host, host + block.size());
        for (const bool of_results : {false, true}) {
            for_each_number(element, block, [&](byte_run number, std::size_t field) {
                const std::size_t at = number.first - block.first;
                if (is_result(number, field) == of_results) std::memcpy(&guess[at], device + at, number.size());
            });
            if (baseline_->matches(block, guess.data())) before = guess.data();
            if (before != nullptr) break;
        }
    }

    std::optional<std::size_t> conflict;
    for_each_number(element, block, [&](byte_run number, std::size_t field) {
        const std::size_t at = number.first - block.first;
        if (!is_result(number, field) || same_bytes(host + at, device + at, number)) return;
        if (before != nullptr && same_bytes(host + at, before + at, number))
            std::memcpy(host + at, device + at, number.size());
        else if (before == nullptr || !(host_came_last_ || same_bytes(device + at, before + at, number)))
            conflict = conflict.value_or(number.first);
    });
    return conflict;
}

byte_set present_range::copy_unchanged(byte_run part) {
    const byte_run blocks = watchable(direction::to_host, part, data_.written_fields());
    if (blocks.size() == 0) return {};
    byte_set copied(blocks);
    std::mutex guard;
    const transfer_watch watch([&](std::span<const std::byte> piece) {
        if (!baseline_->has_changed(piece)) return true;
        const std::scoped_lock lock(guard);
        copied.remove(run_of({const_cast<std::byte*>(piece.data()), piece.size(), false}));
        return false;
    });
    data_.copy(direction::to_host, bytes_at(blocks));
    return copied;
}

void present_range::write_back(const byte_set& wanted, const data_item* clause) {
    byte_set results;
    for (const byte_run part : wanted.within(whole()))
        for (const byte_run written : results_in(part)) results.add(written);
    if (results.empty()) return;
    data_.claim();
    const auto note_arrival = [&](byte_run part) {
        ahead_.remove(part);
        results.remove(part);
        if (clause == nullptr)
            note_baseline(part);
        else if (baseline_)
            baseline_->forget(part);
    };
    for (const byte_run part : results.within(whole()))
        std::ranges::for_each(copy_unchanged(part).within(part), note_arrival);

    byte_set watched = results;
    for (const byte_run part : arriving_.within(whole())) watched.remove(part);
    std::vector<byte_run> changed;
    for (const byte_run part : baseline_ ? watched.within(whole()) : std::vector<byte_run>())
        for (const byte_run block : baseline_->changed_blocks(
                 {std::clamp(changed.empty() ? 0 : changed.back().last, part.first, part.last), part.last}))
            changed.push_back(block);
    byte_set plain = results;
    for (const byte_run block : changed)
        for (const byte_run part : watched.within(block)) plain.remove(part);
    const std::vector<byte_run> parts = plain.within(whole());
    const bool is_whole_section = clause != nullptr && clause->section && parts == wanted.within(whole());
    if (is_whole_section) data_.copy(direction::to_host, *clause);
    for (const byte_run part : parts) {
        if (!is_whole_section) data_.copy(direction::to_host, bytes_at(part), data_.written_fields());
        note_arrival(part);
    }
    if (const std::optional<std::size_t> conflict = merge(changed, watched))
        throw input_error(fmt::format(
            "both the host and loops on {} have changed the memory of {}, at or near element {}, and which came last "
            "is not known; after the host changes it, call orime::update_device, or drop the change with "
            "orime::update_host",
            data_.device().name(), describe(data_.label()), *conflict / data_.element_bytes()));
}

std::optional<std::size_t> present_range::merge(std::span<const byte_run> blocks, const byte_set& results) {
    constexpr std::size_t most_fetched_bytes = std::size_t{16} << 20;
    std::optional<std::size_t> first_conflict;
    while (!blocks.empty()) {
        std::size_t count = 1;
        while (count < blocks.size() && blocks[count].first == blocks[count - 1].last &&
               blocks[count].last - blocks[0].first <= most_fetched_bytes)
            ++count;
        const byte_run run{blocks[0].first, blocks[count - 1].last};
        std::vector<std::byte> fetched(run.size());
        const bool is_kept = memory().size <= host_baseline::most_kept_bytes;
        data_.fetch(bytes_at(run), fetched.data(), is_kept ? data_.written_fields() : ~field_set());
        for (const byte_run block : blocks.first(count)) {
            const std::optional<std::size_t> conflict = merge(block, &fetched[block.first - run.first], results);
            if (!first_conflict) first_conflict = conflict;
            if (conflict) continue;
            // The device lacks what the host has changed.
            for (const byte_run part : results.within(block)) {
                ahead_.remove(part);
                behind_.add(part);
            }
        }
        blocks = blocks.subspan(count);
    }
    return first_conflict;
}

bool present_range::was_copied_to(const std::byte* moved) const {
    for (const byte_run part : results_in(whole())) {
        for (std::size_t offset = part.first; offset < part.last;) {
            if (!baseline_) return false;
            const byte_run block = baseline_->block_at(offset);
            if (!baseline_->matches(block, moved + block.first)) return false;
            offset = block.last;
        }
    }
    return true;
}

bool present_range::was_replaced_at(const allocation& moved) const {
    if (!baseline_) return false;
    const byte_run start = baseline_->block_at(0);
    const std::byte* before = baseline_->kept(0);
    bool differs = before != nullptr;
    for_each_number(*data_.shape().element, start, [&](byte_run number, std::size_t /*field*/) {
        if (differs && number.last <= moved.size)
            differs = !same_bytes(moved.data + number.first, before + number.first, number);
    });
    return differs;
}

bool present_range::was_freed() const {
    // An allocator keeps its links in the first words of a free block.
    std::array<std::byte, 2 * sizeof(void*)> start{};
    const std::span seen = std::span(start).first(std::min(start.size(), memory().size));
    const peek_result result = peek(memory().data, seen);
    if (result != peek_result::copied) return result == peek_result::unmapped;
    const std::byte* before = baseline_ && !awaits_arrivals() ? baseline_->kept(0) : nullptr;
    return before != nullptr && std::memcmp(before, seen.data(), seen.size()) != 0;
}

void present_range::deliver_to(std::byte* moved) {
    data_.claim();
    for (const byte_run part : results_in(whole()))
        data_.fetch(bytes_at(part), moved + part.first, data_.written_fields());
}

} // namespace orime::detail
