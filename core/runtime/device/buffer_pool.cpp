#include "core/runtime/device/buffer_pool.hpp"

#include "core/support/out_of_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace orime::detail {
namespace {

constexpr std::size_t most_spares = 1024;

/// A large GPU has room to keep the second copy that a sort needs, whose allocation would cost a tenth of its time.
std::size_t spare_bytes_allowed(const driver& owner) {
    const std::int64_t share = owner.traits().shares_host_memory ? 0 : owner.traits().limits.memory_bytes / 32;
    return static_cast<std::size_t>(std::max(share, std::int64_t{512} << 20));
}

/// Small sizes are rounded up, so that they match more often.
std::size_t size_class(std::size_t bytes) {
    return bytes > std::size_t{1} << 20 ? bytes : std::bit_ceil(std::max<std::size_t>(bytes, 256));
}

} // namespace

void* buffer_pool::allocate(std::size_t bytes) {
    driver_.require_usable();
    const device_properties& limits = driver_.traits().limits;
    const auto size = static_cast<std::int64_t>(bytes);
    const auto no_room = [&](std::string_view cause) {
        return device_error(fmt::format("{} is out of memory: {} bytes were asked for, while Orime uses {} of its {}{}",
                                        driver_.name(), bytes, counters_.bytes_in_use, limits.memory_bytes, cause));
    };
    // Some drivers would promise the memory, and fail at its first use.
    if (!driver_.traits().shares_host_memory) {
        if (size > limits.memory_bytes - counters_.bytes_in_use) throw no_room("");
        if (size > limits.max_allocation_bytes)
            throw no_room(fmt::format(", and one array can have at most {}", limits.max_allocation_bytes));
    }
    counters_.bytes_in_use += size; // Other threads may ask for memory while the driver is busy with this request.
    try {
        void* buffer = reuse_or_allocate(size_class(bytes));
        counters_.bytes_allocated += size;
        return buffer;
    } catch (const out_of_memory& failure) {
        counters_.bytes_in_use -= size;
        throw no_room(fmt::format(" ({})", failure.what()));
    } catch (...) {
        counters_.bytes_in_use -= size;
        throw;
    }
}

void* buffer_pool::reuse_or_allocate(std::size_t bytes) {
    const auto suits = [&](const spare& kept) { return kept.bytes == bytes && queues_.is_free(kept.last); };
    if (const auto found = std::ranges::find_if(spares_, suits); found != spares_.end()) {
        void* buffer = found->buffer;
        spares_.erase(found);
        spare_bytes_ -= bytes;
        return buffer;
    }
    const auto from_driver = [&] { return driver_->allocate(bytes); };
    try {
        return unlocked(from_driver);
    } catch (const out_of_memory&) {
        while (!spares_.empty()) free_oldest();
        while (driver_.traits().uses_driver && frees_under_way_ > 0) wait_for_other_threads();
        return unlocked(from_driver);
    }
}

void buffer_pool::release(void* buffer, std::size_t bytes, usage last) noexcept {
    const runtime_lock lock;
    counters_.bytes_in_use -= static_cast<std::int64_t>(bytes);
    if (!driver_.usable()) return;
    bytes = size_class(bytes);
    const std::size_t most_spare_bytes = spare_bytes_allowed(driver_);
    if (bytes > most_spare_bytes / 2) return free(buffer);
    spares_.push_front({buffer, bytes, std::move(last)});
    spare_bytes_ += bytes;
    while (spares_.size() > most_spares || spare_bytes_ > most_spare_bytes) free_oldest();
}

void buffer_pool::free_oldest() noexcept {
    void* buffer = spares_.back().buffer;
    spare_bytes_ -= spares_.back().bytes;
    spares_.pop_back();
    free(buffer);
}

void buffer_pool::free(void* buffer) noexcept {
    ++frees_under_way_;
    unlocked([&] { driver_->release(buffer); });
    --frees_under_way_;
    wake_waiters();
}

} // namespace orime::detail
