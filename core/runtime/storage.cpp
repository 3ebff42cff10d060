#include "core/runtime/storage.hpp"

#include "core/runtime/device_state.hpp"

#include <cstring>

namespace orime::detail {

void* storage::on_host(bool will_write) {
    if (!host_) host_ = allocate_host(8 * words());
    if (!host_current_) {
        if (device_current_)
            device_.device()->download(host_.get(), device_.at(0), bytes_);
        else
            std::memset(host_.get(), 0, 8 * words());
    }
    host_current_ = true;
    if (will_write) device_current_ = false;
    return host_.get();
}

slot storage::place_on(device_state& device) {
    home_ = &device;
    if (device.traits().native) {
        if (!host_) host_ = allocate_host(8 * words());
        return {host_.get()};
    }
    if (device_.device() != &device) {
        device_ = device_block(device, 8 * words());
        device_current_ = false;
    }
    return device_.at(0);
}

slot storage::on_device(device_state& device, bool will_write) {
    if (bytes_ == 0) return {};
    if (device_current_ && device_.device() != &device) on_host(false);
    const slot place = place_on(device);
    const bool native = device.traits().native;
    bool& current = native ? host_current_ : device_current_;
    bool& other = native ? device_current_ : host_current_;
    if (!current) {
        if (other)
            device.upload(place, host_.get(), bytes_);
        else
            device.driver().zero(place, 8 * words());
    }
    current = true;
    if (will_write) other = false;
    return place;
}

slot storage::overwritten_on(device_state& device) {
    const slot place = place_on(device);
    host_current_ = device.traits().native;
    device_current_ = !host_current_;
    return place;
}

} // namespace orime::detail
