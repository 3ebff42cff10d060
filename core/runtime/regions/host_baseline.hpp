// Remembers what a range of the user's memory held when it last agreed with a device's copy. That tells the host's
// later changes from those of loops. A small range is kept whole, and a large one as a checksum for each block.
#pragma once

#include <orime/detail/share.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace orime::detail {

/// Holds byte offsets into one range of memory.
using byte_run = half_open<std::size_t>;

class host_baseline {
public:
    /// A copy of more than this would cost about as much as the transfer that it guards.
    static constexpr std::size_t most_kept_bytes = std::size_t{16} << 20;

    /// Nothing is known at first. Blocks hold whole elements.
    host_baseline(device_state& device, std::span<const std::byte> memory, std::size_t element_bytes);

    /// Makes the host's present contents the baseline of these bytes.
    void note(byte_run part);
    /// Does the same, but only for the blocks that have no baseline yet.
    void note_unknown(byte_run part);

    /// Drops the baseline of the whole blocks in `part`, because the range is about to leave the device.
    void forget(byte_run part);

    /// Returns the whole blocks of a large part, or an empty run unless the pieces of a copy hold whole blocks too.
    [[nodiscard]] byte_run blocks_for_pieces(byte_run part, std::size_t piece_bytes) const;
    /// These two take one piece of such a copy. Several threads may call them at once.
    void note_piece(std::span<const std::byte> piece);
    [[nodiscard]] bool has_changed(std::span<const std::byte> piece) const;

    /// Returns the blocks that overlap `part` and that the host has changed.
    [[nodiscard]] std::vector<byte_run> changed_blocks(byte_run part) const;
    /// Returns whether the block has a baseline, and `contents`, which point to the block's first byte, match it.
    [[nodiscard]] bool matches(byte_run block, const std::byte* contents) const;
    [[nodiscard]] byte_run block_at(std::size_t offset) const { return bounds_of(offset / block_bytes_); }
    /// Returns the baseline's bytes from this offset to the end of its block, or null if no copy of them is kept.
    [[nodiscard]] const std::byte* kept(std::size_t offset) const {
        return forms_[offset / block_bytes_] == state::kept ? kept_.get() + offset : nullptr;
    }

private:
    enum class state : std::uint8_t { unknown, summed, kept };

    [[nodiscard]] byte_run bounds_of(std::size_t number) const;
    [[nodiscard]] index_run blocks_in(byte_run part) const;
    [[nodiscard]] bool has_changed(std::size_t number) const;
    void note_in_block(std::size_t number, byte_run part);
    template <class Visit>
    void for_each_block(byte_run part, const Visit& visit) const;

    device_state& device_;
    std::span<const std::byte> memory_;
    std::size_t block_bytes_;
    std::vector<state> forms_; ///< There is one for each block.
    std::unique_ptr<std::uint64_t[]> checksums_;
    /// It is as long as the memory, but for a large range only the few pages in use are ever touched.
    std::shared_ptr<std::byte[]> kept_;
};

} // namespace orime::detail
