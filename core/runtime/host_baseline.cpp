#include "core/runtime/host_baseline.hpp"

#include "core/runtime/host_threads.hpp"

#include <algorithm>
#include <cstring>

namespace orime::detail {
namespace {

constexpr std::size_t usual_block_bytes = 4096;

/// It must keep up with a GPU's bus, which zlib's checksums do not. Each word is mixed with its position by one wide
/// multiplication, and no word waits for another.
std::uint64_t checksum_of(const std::byte* contents, std::size_t bytes) {
    __extension__ using wide = unsigned __int128;
    std::uint64_t sum = 0;
    std::uint64_t key = 0;
    const auto add = [&](std::size_t offset, std::size_t count) {
        std::uint64_t word = 0;
        std::memcpy(&word, contents + offset, count);
        key += 0x9e3779b97f4a7c15U;
        const wide product = wide{word ^ key} * 0xbf58476d1ce4e5b9U;
        sum += static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
    };
    std::size_t offset = 0;
    for (; offset + 8 <= bytes; offset += 8) add(offset, 8);
    if (offset < bytes) add(offset, bytes - offset);
    return sum;
}

} // namespace

host_baseline::host_baseline(std::span<const std::byte> memory, std::size_t element_bytes)
    : memory_(memory), block_bytes_(std::max<std::size_t>(1, usual_block_bytes / element_bytes) * element_bytes),
      blocks_((memory.size() + block_bytes_ - 1) / block_bytes_),
      kept_(std::make_unique_for_overwrite<std::byte[]>(memory.size())) {}

byte_run host_baseline::bounds_of(std::size_t number) const {
    return {number * block_bytes_, std::min((number + 1) * block_bytes_, memory_.size())};
}

template <class Visit>
void host_baseline::for_each_block(byte_run part, const Visit& visit) const {
    if (part.size() == 0) return;
    const std::size_t first = part.first / block_bytes_;
    const std::size_t count = (part.last - 1) / block_bytes_ + 1 - first;
    if (count == 1) return visit(first, 0);
    share_among_host_threads(part.size(), [&](std::size_t share, std::size_t shares) {
        for (std::size_t k = count * share / shares; k < count * (share + 1) / shares; ++k) visit(first + k, share);
    });
}

void host_baseline::note_in_block(std::size_t number, byte_run part) {
    block& own = blocks_[number];
    const byte_run whole = bounds_of(number);
    // The two ends are kept, because that is where the host most often sets a boundary value.
    const bool is_inner = number > 0 && number + 1 < blocks_.size();
    if (own.form != state::kept && memory_.size() > most_kept_bytes && is_inner && part.first <= whole.first &&
        whole.last <= part.last) {
        own = {checksum_of(&memory_[whole.first], whole.size()), state::summed};
        return;
    }
    const byte_run copied =
        own.form == state::kept ? byte_run{std::max(part.first, whole.first), std::min(part.last, whole.last)} : whole;
    std::memcpy(&kept_[copied.first], &memory_[copied.first], copied.size());
    own.form = state::kept;
}

void host_baseline::note(byte_run part) {
    for_each_block(part, [&](std::size_t number, std::size_t /*share*/) { note_in_block(number, part); });
}

void host_baseline::note_unknown(byte_run part) {
    for_each_block(part, [&](std::size_t number, std::size_t /*share*/) {
        if (blocks_[number].form == state::unknown) note_in_block(number, bounds_of(number));
    });
}

void host_baseline::forget(byte_run part) {
    for_each_block(part, [&](std::size_t number, std::size_t /*share*/) {
        if (part.first <= bounds_of(number).first && bounds_of(number).last <= part.last)
            blocks_[number].form = state::unknown;
        else
            note_in_block(number, part);
    });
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
    return blocks_[number].form != state::unknown && !matches(bounds_of(number), &memory_[bounds_of(number).first]);
}

bool host_baseline::matches(byte_run block_bounds, const std::byte* contents) const {
    const block& own = blocks_[block_bounds.first / block_bytes_];
    if (own.form == state::kept) return std::memcmp(&kept_[block_bounds.first], contents, block_bounds.size()) == 0;
    return own.form == state::summed && own.checksum == checksum_of(contents, block_bounds.size());
}

std::vector<byte_run> host_baseline::changed_blocks(byte_run part) const {
    std::vector<byte_run> found[most_host_threads];
    for_each_block(part, [&](std::size_t number, std::size_t share) {
        if (has_changed(number)) found[share].push_back(bounds_of(number));
    });
    for (const std::vector<byte_run>& more : std::span(found).subspan(1))
        found[0].insert(found[0].end(), more.begin(), more.end());
    return std::move(found[0]);
}

} // namespace orime::detail
