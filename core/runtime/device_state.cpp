#include "core/runtime/device_state.hpp"

#include "core/runtime/lock.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail {
namespace {

/// No device allows more than a usual GPU, so that what works on a laptop works there.
device_properties portable_limits(device_properties own) {
    own.max_gang_lanes = std::min(own.max_gang_lanes, max_gang_lanes);
    own.max_shared_bytes = std::min<std::int64_t>(own.max_shared_bytes, 48 << 10);
    return own;
}

} // namespace

device_block::device_block(device_state& device, std::size_t bytes)
    : device_(&device), buffer_(device.allocate(bytes)), bytes_(bytes) {
    use(access_mode::exclusive);
}

device_block::~device_block() {
    if (device_ != nullptr) device_->release(buffer_, bytes_, std::move(usage_));
}

void device_block::use(access_mode mode) const {
    if (device_ != nullptr) device_->queues().use(usage_, mode);
}

device_state::device_state(std::string name, std::unique_ptr<backend> driver)
    : name_(std::move(name)), driver_(std::move(driver)), generation_(fork_generation()),
      properties_(portable_limits(traits().limits)), queues_(*driver_), present_(*this) {}

bool device_state::usable() const { return !traits().builds() || generation_ == fork_generation(); }

backend& device_state::driver() {
    if (!usable())
        throw device_error(fmt::format("{} cannot be used after fork(), because its driver stays with the parent; "
                                       "fork before the first use of Orime, or call exec",
                                       name_));
    return *driver_;
}

queue_set& device_state::queues() {
    driver();
    return queues_;
}

void* device_state::allocate(std::size_t bytes) {
    backend& owner = driver();
    const auto size = static_cast<std::int64_t>(bytes);
    const auto no_room = [&](std::string_view cause) {
        return device_error(fmt::format("{} is out of memory: {} bytes were asked for, while Orime uses {} of its {}{}",
                                        name_, bytes, counters_.bytes_in_use, properties_.memory_bytes, cause));
    };
    // Some drivers would promise the memory, and fail at its first use.
    if (!traits().native && size > properties_.memory_bytes - counters_.bytes_in_use) throw no_room("");
    if (!traits().native && size > properties_.max_allocation_bytes)
        throw no_room(fmt::format(", and one array can have at most {}", properties_.max_allocation_bytes));
    try {
        void* buffer = pool_.allocate(owner, queues_, bytes);
        counters_.bytes_allocated += size;
        counters_.bytes_in_use += size;
        return buffer;
    } catch (const device_error& failure) {
        throw no_room(fmt::format(" ({})", failure.what()));
    }
}

void device_state::release(void* buffer, std::size_t bytes, usage last) noexcept {
    const auto lock = lock_runtime();
    counters_.bytes_in_use -= static_cast<std::int64_t>(bytes);
    if (usable()) pool_.release(*driver_, buffer, bytes, std::move(last));
}

void* device_state::allocate_pinned(std::size_t bytes) {
    void* memory = driver().allocate_pinned(std::max<std::size_t>(bytes, 1));
    pinned_[reinterpret_cast<std::uintptr_t>(memory)] = bytes;
    return memory;
}

void device_state::release_pinned(void* memory) noexcept {
    pinned_.erase(reinterpret_cast<std::uintptr_t>(memory));
    if (usable()) driver_->release_pinned(memory);
}

host_side device_state::side_of(const void* memory, std::size_t bytes) const {
    const auto first = reinterpret_cast<std::uintptr_t>(memory);
    const auto after = pinned_.upper_bound(first);
    if (after == pinned_.begin() || std::prev(after)->first + std::prev(after)->second < first + bytes)
        return host_side::pageable;
    return queues_.current() == 0 ? host_side::pinned : host_side::overlapped;
}

void device_state::upload(slot target, const void* source, std::size_t bytes) {
    driver().upload(target, source, bytes, side_of(source, bytes));
    count_transfer(direction::to_device, static_cast<std::int64_t>(bytes));
}

void device_state::download(void* target, slot source, std::size_t bytes) {
    driver().download(target, source, bytes, side_of(target, bytes));
    count_transfer(direction::to_host, static_cast<std::int64_t>(bytes));
}

void device_state::count_transfer(direction way, std::int64_t bytes) {
    (way == direction::to_device ? counters_.bytes_to_device : counters_.bytes_to_host) += bytes;
    ++(way == direction::to_device ? counters_.copies_to_device : counters_.copies_to_host);
}

program& device_state::kernel_for(const recipe& order, const step* work) {
    if (const auto found = kernels_.find(order); found != kernels_.end()) return *found->second;

    const ir::kernel lowered = work == nullptr ? lower(order, {}) : lower(order, work->label, work->source);
    std::unique_ptr<program> built = driver().build(lowered);
    built->lanes = lowered.lanes;
    for (const ir::parameter& taken : lowered.code.parameters)
        if (!ir::is_own_array(taken.kind)) built->slots.push_back(taken.slot);
    counters_.kernels_compiled += built->from_cache ? 0 : 1;
    return *kernels_.emplace(order, std::move(built)).first->second;
}

slot device_state::group_counter() {
    device_block& own = group_counters_[queues_.current()];
    if (own.device() == nullptr) {
        device_block counter(*this, sizeof(std::uint32_t));
        driver().zero(counter.at(0), sizeof(std::uint32_t));
        own = std::move(counter);
    }
    return own.at(0);
}

} // namespace orime::detail
