// Lets a data region look at the host's memory piece by piece during a large copy. The piece is then in the cache, or
// the bus is busy with another, so the look costs little. Callers hold the runtime's lock.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>

namespace orime::detail {

/// While one lives, it is told of the pieces of every staged or pinned copy, by several threads at once.
class transfer_watch {
public:
    /// Pieces start at multiples of this from the start of the copy.
    static constexpr std::size_t piece_bytes = std::size_t{1} << 20;
    /// It is called after a piece is read, or before it is written. If it gives false, the piece is not written.
    using inspector = std::function<bool(std::span<const std::byte>)>;

    explicit transfer_watch(inspector inspect) : inspect_(std::move(inspect)) { current_ = this; }
    transfer_watch(const transfer_watch&) = delete;
    transfer_watch& operator=(const transfer_watch&) = delete;
    ~transfer_watch() { current_ = nullptr; }

    [[nodiscard]] static bool is_on() { return current_ != nullptr; }
    static bool passes(const void* piece, std::size_t bytes) {
        return !is_on() || current_->inspect_({static_cast<const std::byte*>(piece), bytes});
    }

private:
    static inline constinit transfer_watch* current_ = nullptr;

    inspector inspect_;
};

} // namespace orime::detail
