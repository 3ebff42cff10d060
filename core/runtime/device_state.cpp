#include "core/runtime/device_state.hpp"

#include "core/runtime/lock.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail {

device_block::device_block(device_state& device, std::size_t bytes)
    : device_(&device), buffer_(device.allocate(bytes)), bytes_(bytes) {}

device_block::~device_block() {
    if (device_ != nullptr) device_->release(buffer_, bytes_);
}

device_state::device_state(std::string name, std::unique_ptr<backend> driver)
    : name_(std::move(name)), driver_(std::move(driver)), generation_(fork_generation()), present_(*this) {}

bool device_state::usable() const { return traits().native || generation_ == fork_generation(); }

backend& device_state::driver() {
    if (!usable())
        throw device_error(fmt::format("{} cannot be used after fork(), because its driver stays with the parent; "
                                       "fork before the first use of Orime, or call exec",
                                       name_));
    return *driver_;
}

void* device_state::allocate(std::size_t bytes) {
    void* buffer = pool_.allocate(driver(), bytes);
    counters_.bytes_allocated += static_cast<std::int64_t>(bytes);
    return buffer;
}

void device_state::release(void* buffer, std::size_t bytes) noexcept {
    const auto lock = lock_runtime();
    if (usable()) pool_.release(*driver_, buffer, bytes);
}

void device_state::upload(slot target, const void* source, std::size_t bytes) {
    driver().upload(target, source, bytes);
    count_transfer(direction::to_device, static_cast<std::int64_t>(bytes));
}

void device_state::download(void* target, slot source, std::size_t bytes) {
    driver().download(target, source, bytes);
    count_transfer(direction::to_host, static_cast<std::int64_t>(bytes));
}

void device_state::count_transfer(direction way, std::int64_t bytes) {
    (way == direction::to_device ? counters_.bytes_to_device : counters_.bytes_to_host) += bytes;
}

const built_kernel& device_state::kernel_for(const recipe& order, std::string_view label) {
    if (const auto found = kernels_.find(order); found != kernels_.end()) return found->second;

    const ir::kernel lowered = lower(order, label);
    built_kernel built{driver().build(lowered), {}};
    for (const ir::parameter& taken : lowered.code.parameters)
        if (taken.kind != parameter_kind::shared) built.slots.push_back(taken.slot);
    counters_.kernels_compiled += built.code->from_cache ? 0 : 1;
    return kernels_.emplace(order, std::move(built)).first->second;
}

slot device_state::group_counter() {
    if (group_counter_.device() == nullptr) {
        device_block counter(*this, sizeof(std::uint32_t));
        driver().zero(counter.at(0), sizeof(std::uint32_t));
        group_counter_ = std::move(counter);
    }
    return group_counter_.at(0);
}

} // namespace orime::detail
