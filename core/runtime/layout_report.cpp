#include "core/runtime/device_state.hpp"
#include "core/runtime/lock.hpp"
#include "core/runtime/storage.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail {

layout_report report_layout(const storage* contents) {
    const auto lock = lock_runtime();
    return contents == nullptr ? layout_report{"aos", "no device has used it yet"} : contents->report();
}

layout_report report_layout(const host_bytes& memory, device_state* device) {
    const auto lock = lock_runtime();
    const mirror* copy = device->present().find(memory);
    if (copy == nullptr)
        throw input_error(fmt::format("layout_of: the {} bytes at {} are in no data region on {}", memory.size,
                                      fmt::ptr(memory.data), device->name()));
    return copy->report();
}

} // namespace orime::detail
