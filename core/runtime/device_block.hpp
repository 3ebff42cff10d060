// Device memory with one owner.
#pragma once

#include "core/runtime/queue_set.hpp"

#include <utility>

namespace orime::detail {

class device_block {
public:
    device_block() = default;
    /// The contents are undefined. It counts as an exclusive use by the current queue.
    device_block(device_state& device, std::size_t bytes);
    device_block(device_block&& other) noexcept { swap(other); }
    device_block& operator=(device_block&& other) noexcept {
        device_block(std::move(other)).swap(*this);
        return *this;
    }
    ~device_block();

    [[nodiscard]] device_state* device() const { return device_; }
    [[nodiscard]] slot at(std::size_t offset) const { return {buffer_, offset}; }
    /// Call it before the current queue is given work on the memory.
    void use(access_mode mode) const;

private:
    void swap(device_block& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(buffer_, other.buffer_);
        std::swap(bytes_, other.bytes_);
        std::swap(usage_, other.usage_);
    }

    device_state* device_ = nullptr;
    void* buffer_ = nullptr;
    std::size_t bytes_ = 0;
    mutable usage usage_;
};

} // namespace orime::detail
