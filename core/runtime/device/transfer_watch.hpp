// Lets a data region inspect the host's memory piece by piece during a large copy. The piece is then in the cache, or
// the bus is busy with another piece, so the inspection costs little.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>

namespace orime::detail {

/// While it lives, it is shown each piece of its thread's staged or pinned copies, by several threads at once.
class transfer_watch {
public:
    /// Pieces start at multiples of this from the start of the copy.
    static constexpr std::size_t piece_bytes = std::size_t{1} << 20;
    /// It is called after a piece is read, or before it is written. If it returns false, the piece is not written.
    using inspector = std::function<bool(std::span<const std::byte>)>;

    explicit transfer_watch(inspector inspect) : inspect_(std::move(inspect)) { current_ = this; }
    transfer_watch(const transfer_watch&) = delete;
    transfer_watch& operator=(const transfer_watch&) = delete;
    ~transfer_watch() { current_ = nullptr; }

    /// Returns the calling thread's watch, or null. Helper threads must be handed this pointer.
    [[nodiscard]] static const transfer_watch* current() { return current_; }
    static bool passes(const transfer_watch* watch, const void* piece, std::size_t bytes) {
        return watch == nullptr || watch->inspect_({static_cast<const std::byte*>(piece), bytes});
    }

private:
    static inline constinit thread_local const transfer_watch* current_ = nullptr;

    inspector inspect_;
};

} // namespace orime::detail
