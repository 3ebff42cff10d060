// Owns one allocation of device memory, and returns it to the pool at the end.
#pragma once

#include "core/runtime/device/buffer_pool.hpp"

#include <utility>

namespace orime::detail {

class device_block {
public:
    device_block() = default;
    /// The contents are undefined. The allocation counts as an exclusive use by the current queue.
    device_block(buffer_pool& pool, std::size_t bytes) : pool_(&pool), buffer_(pool.allocate(bytes)), bytes_(bytes) {
        use(access_mode::exclusive);
    }
    device_block(device_block&& other) noexcept { swap(other); }
    device_block& operator=(device_block&& other) noexcept {
        device_block(std::move(other)).swap(*this);
        return *this;
    }
    ~device_block() {
        if (pool_ != nullptr) pool_->release(buffer_, bytes_, std::move(usage_));
    }

    explicit operator bool() const { return pool_ != nullptr; }
    [[nodiscard]] kernel_arg at(std::size_t offset) const { return {buffer_, offset}; }
    /// Call it before the current queue is given work on the memory.
    void use(access_mode mode) const {
        if (pool_ != nullptr) pool_->queues().use(usage_, mode);
    }

private:
    void swap(device_block& other) noexcept {
        std::swap(pool_, other.pool_);
        std::swap(buffer_, other.buffer_);
        std::swap(bytes_, other.bytes_);
        std::swap(usage_, other.usage_);
    }

    buffer_pool* pool_ = nullptr;
    void* buffer_ = nullptr;
    std::size_t bytes_ = 0;
    mutable usage usage_;
};

} // namespace orime::detail
