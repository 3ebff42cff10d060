// The memory behind an array or a scalar: a copy on the host, a copy on one device, and which of them are current.
// A native device uses the host's copy. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/device_block.hpp"
#include "core/runtime/host_memory.hpp"

namespace orime::detail {

class storage {
public:
    explicit storage(std::size_t bytes) : bytes_(bytes) {}

    /// Both copies have room for this many 64-bit words.
    [[nodiscard]] std::size_t words() const { return (bytes_ + 7) / 8; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    /// Where it was last used, or null.
    [[nodiscard]] device_state* home() const { return home_; }

    [[nodiscard]] bool is_blank() const { return !host_current_ && !device_current_; }

    void* on_host(bool will_write);
    slot on_device(device_state& device, bool will_write);
    /// For a step that sets every byte: the old contents need not move.
    slot overwritten_on(device_state& device);

private:
    slot place_on(device_state& device);

    std::size_t bytes_;
    host_block host_;
    device_block device_;
    device_state* home_ = nullptr;
    // While neither is current, the contents are zeros that nobody has needed yet.
    bool host_current_ = false;
    bool device_current_ = false;
};

} // namespace orime::detail
