#include "core/runtime/device_state.hpp"
#include "core/runtime/lock.hpp"
#include "core/runtime/storage.hpp"

namespace orime::detail {

layout_report report_layout(const storage* contents) {
    const auto lock = lock_runtime();
    return contents == nullptr ? layout_report{"aos", "no device has used it yet"} : contents->report();
}

layout_report report_layout(const host_bytes& memory, device_state* device) {
    const auto lock = lock_runtime();
    return device->present().require(memory, {"the memory given to layout_of"}).report();
}

} // namespace orime::detail
