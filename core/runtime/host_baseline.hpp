// What a range of the user's memory held when it last agreed with a device's copy. That tells the host's later changes
// from those of loops. A small range is kept whole, and a large one as a checksum for each block.
// Callers hold the runtime's lock.
#pragma once

#include <orime/detail/share.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace orime::detail {

/// Offsets from `first` up to, but short of, `last`.
struct byte_run {
    std::size_t first = 0;
    std::size_t last = 0;

    [[nodiscard]] std::size_t size() const { return last - first; }
    friend bool operator==(const byte_run&, const byte_run&) = default;
};

class host_baseline {
public:
    /// A copy of more than this would cost about as much as the transfer that it guards.
    static constexpr std::size_t most_kept_bytes = std::size_t{16} << 20;

    /// Nothing is known at first. Blocks hold whole elements.
    host_baseline(device_state& device, std::span<const std::byte> memory, std::size_t element_bytes);

    /// The host's present contents become the baseline of these bytes.
    void note(byte_run part);
    /// The same, but only for the blocks that have no baseline yet.
    void note_unknown(byte_run part);

    /// The host's memory is about to be left, so a baseline is not worth taking. Only whole blocks are forgotten.
    void forget(byte_run part);

    /// The whole blocks of a large part, if the pieces of their copy hold whole blocks too. Otherwise it is empty.
    [[nodiscard]] byte_run blocks_for_pieces(byte_run part, std::size_t piece_bytes) const;
    /// These two are for one such piece. Several threads may call them at once.
    void note_piece(std::span<const std::byte> piece);
    [[nodiscard]] bool has_changed(std::span<const std::byte> piece) const;

    /// The blocks around `part` in which the host has changed something.
    [[nodiscard]] std::vector<byte_run> changed_blocks(byte_run part) const;
    /// Whether the baseline of a block is known, and `contents`, which start where it does, are that baseline.
    [[nodiscard]] bool matches(byte_run block, const std::byte* contents) const;
    [[nodiscard]] byte_run block_at(std::size_t offset) const { return bounds_of(offset / block_bytes_); }
    /// The baseline's bytes from this offset to the end of its block. Null if only a checksum is known.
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
    std::vector<state> forms_; ///< Of each block.
    std::unique_ptr<std::uint64_t[]> checksums_;
    /// As long as the memory. Of a large one, only the few pages in use are ever touched.
    std::shared_ptr<std::byte[]> kept_;
};

} // namespace orime::detail
