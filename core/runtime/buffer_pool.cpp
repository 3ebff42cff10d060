#include "core/runtime/buffer_pool.hpp"

#include <orime/error.hpp>

#include <algorithm>
#include <bit>

namespace orime::detail {
namespace {

constexpr std::size_t most_spares = 1024;
constexpr std::size_t most_spare_bytes = std::size_t{512} << 20;

/// Small sizes are rounded up, so that they match more often.
std::size_t size_class(std::size_t bytes) {
    return bytes > std::size_t{1} << 20 ? bytes : std::bit_ceil(std::max<std::size_t>(bytes, 256));
}

} // namespace

void* buffer_pool::allocate(backend& driver, const queue_set& queues, std::size_t bytes) {
    bytes = size_class(bytes);
    const auto suits = [&](const spare& kept) { return kept.bytes == bytes && queues.is_free(kept.last); };
    if (const auto found = std::ranges::find_if(spares_, suits); found != spares_.end()) {
        void* buffer = found->buffer;
        spares_.erase(found);
        spare_bytes_ -= bytes;
        return buffer;
    }
    try {
        return driver.allocate(bytes);
    } catch (const device_error&) {
        while (!spares_.empty()) free_oldest(driver);
        return driver.allocate(bytes);
    }
}

void buffer_pool::release(backend& driver, void* buffer, std::size_t bytes, usage last) noexcept {
    bytes = size_class(bytes);
    if (bytes > most_spare_bytes / 2) return driver.release(buffer);
    spares_.push_front({buffer, bytes, std::move(last)});
    spare_bytes_ += bytes;
    while (spares_.size() > most_spares || spare_bytes_ > most_spare_bytes) free_oldest(driver);
}

void buffer_pool::free_oldest(backend& driver) noexcept {
    driver.release(spares_.back().buffer);
    spare_bytes_ -= spares_.back().bytes;
    spares_.pop_back();
}

} // namespace orime::detail
