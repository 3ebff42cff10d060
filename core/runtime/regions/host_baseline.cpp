#include "core/runtime/regions/host_baseline.hpp"

#include "core/runtime/device/device_state.hpp"
#include "core/runtime/device/host_threads.hpp"
#include "core/runtime/regions/checksum.hpp"
#include "core/support/host_memory.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <mutex>

namespace orime::detail {
namespace {

constexpr std::size_t usual_block_bytes = 4096;

/// Shares blocks among threads. A CPU device uses its own, since they may be spinning and would compete with others.
void share_blocks(device_state& device, std::size_t count, std::size_t bytes,
                  const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::size_t serial_bytes = std::size_t{128} << 10;
    if (bytes < serial_bytes) return work(0, count);
    if (!device.traits().shares_host_memory)
        return share_among_host_threads(bytes, [&](std::size_t share, std::size_t shares) {
            work(count * share / shares, count * (share + 1) / shares);
        });
    device.submit(host_launch{[&](std::int64_t begin, std::int64_t end) { work(to_bits(begin), to_bits(end)); },
                              static_cast<std::int64_t>(count)});
}

/// Touching fresh pages would cost more than the copy, so a few allocations are kept for the next regions.
std::shared_ptr<std::byte[]> room_for_copy(std::size_t bytes) {
    constexpr std::size_t least_reused_bytes = std::size_t{128} << 10;
    constexpr std::size_t most_spare = 4;
    static auto& spare = *new std::deque<std::pair<std::size_t, host_block>>;
    if (bytes < least_reused_bytes || bytes > host_baseline::most_kept_bytes)
        return std::make_unique_for_overwrite<std::byte[]>(bytes);

    host_block room;
    if (const auto found = std::ranges::find(spare, bytes, &std::pair<std::size_t, host_block>::first);
        found != spare.end()) {
        room = std::move(found->second);
        spare.erase(found);
    } else {
        room = allocate_host(bytes);
    }
    return {static_cast<std::byte*>(room.release()), [bytes](std::byte* used) {
                if (spare.size() == most_spare) spare.pop_front();
                spare.emplace_back(bytes, used);
            }};
}

} // namespace

host_baseline::host_baseline(device_state& device, std::span<const std::byte> memory, std::size_t element_bytes)
    : device_(device), memory_(memory),
      block_bytes_(std::max<std::size_t>(1, usual_block_bytes / element_bytes) * element_bytes),
      forms_((memory.size() + block_bytes_ - 1) / block_bytes_),
      checksums_(std::make_unique_for_overwrite<std::uint64_t[]>(forms_.size())), kept_(room_for_copy(memory.size())) {}

byte_run host_baseline::bounds_of(std::size_t number) const {
    return {number * block_bytes_, std::min((number + 1) * block_bytes_, memory_.size())};
}

index_run host_baseline::blocks_in(byte_run part) const {
    if (part.size() == 0) return {};
    return {static_cast<std::int64_t>(part.first / block_bytes_),
            static_cast<std::int64_t>((part.last - 1) / block_bytes_ + 1)};
}

template <class Visit>
void host_baseline::for_each_block(byte_run part, const Visit& visit) const {
    const index_run blocks = blocks_in(part);
    if (blocks.size() == 1) return visit(to_bits(blocks.first));
    share_blocks(device_, to_bits(blocks.size()), part.size(), [&](std::size_t first, std::size_t last) {
        for (std::size_t k = first; k < last; ++k) visit(to_bits(blocks.first) + k);
    });
}

void host_baseline::note_in_block(std::size_t number, byte_run part) {
    state& form = forms_[number];
    const byte_run whole = bounds_of(number);
    // The two ends are kept, because that is where the host most often sets a boundary value.
    const bool is_inner = number > 0 && number + 1 < forms_.size();
    if (form != state::kept && memory_.size() > most_kept_bytes && is_inner && part.first <= whole.first &&
        whole.last <= part.last) {
        checksums_[number] = checksum_of(memory_.subspan(whole.first, whole.size()));
        form = state::summed;
        return;
    }
    const byte_run copied =
        form == state::kept ? byte_run{std::max(part.first, whole.first), std::min(part.last, whole.last)} : whole;
    std::memcpy(kept_.get() + copied.first, &memory_[copied.first], copied.size());
    form = state::kept;
}

void host_baseline::note(byte_run part) {
    for_each_block(part, [&](std::size_t number) { note_in_block(number, part); });
}

void host_baseline::note_unknown(byte_run part) {
    const index_run numbers = blocks_in(part);
    const std::span forms = std::span(forms_).subspan(to_bits(numbers.first), to_bits(numbers.size()));
    if (std::ranges::find(forms, state::unknown) == forms.end()) return;
    for_each_block(part, [&](std::size_t number) {
        if (forms_[number] == state::unknown) note_in_block(number, bounds_of(number));
    });
}

void host_baseline::forget(byte_run part) {
    const index_run numbers = blocks_in(part);
    for (std::size_t number = to_bits(numbers.first); number < to_bits(numbers.last); ++number) {
        if (part.first <= bounds_of(number).first && bounds_of(number).last <= part.last)
            forms_[number] = state::unknown;
        else
            note_in_block(number, part);
    }
}

byte_run host_baseline::blocks_for_pieces(byte_run part, std::size_t piece_bytes) const {
    if (part.size() < 4 * piece_bytes || piece_bytes % block_bytes_ != 0) return {};
    return {(part.first + block_bytes_ - 1) / block_bytes_ * block_bytes_, part.last / block_bytes_ * block_bytes_};
}

void host_baseline::note_piece(std::span<const std::byte> piece) {
    const auto first = static_cast<std::size_t>(piece.data() - memory_.data()) / block_bytes_;
    for (std::size_t k = first; k < first + piece.size() / block_bytes_; ++k) note_in_block(k, bounds_of(k));
}

bool host_baseline::has_changed(std::span<const std::byte> piece) const {
    const auto first = static_cast<std::size_t>(piece.data() - memory_.data()) / block_bytes_;
    for (std::size_t k = first; k < first + piece.size() / block_bytes_; ++k)
        if (has_changed(k)) return true;
    return false;
}

bool host_baseline::has_changed(std::size_t number) const {
    return forms_[number] != state::unknown && !matches(bounds_of(number), &memory_[bounds_of(number).first]);
}

bool host_baseline::matches(byte_run block_bounds, const std::byte* contents) const {
    const std::size_t number = block_bounds.first / block_bytes_;
    const state form = forms_[number];
    if (form == state::kept) return std::memcmp(kept_.get() + block_bounds.first, contents, block_bounds.size()) == 0;
    return form == state::summed && checksums_[number] == checksum_of({contents, block_bounds.size()});
}

std::vector<byte_run> host_baseline::changed_blocks(byte_run part) const {
    std::vector<byte_run> found;
    std::mutex guard;
    for_each_block(part, [&](std::size_t number) {
        if (!has_changed(number)) return;
        const std::scoped_lock lock(guard);
        found.push_back(bounds_of(number));
    });
    std::ranges::sort(found, {}, &byte_run::first);
    return found;
}

} // namespace orime::detail
