#include "core/runtime/memory/storage.hpp"
#include "core/runtime/regions/present_table.hpp"

namespace orime::detail {

layout_report report_layout(const storage* contents) {
    const runtime_lock lock;
    return contents == nullptr ? layout_report{"aos", "no device has used it yet"} : contents->report();
}

layout_report report_layout(const host_bytes& memory, device_state* device) {
    const runtime_lock lock;
    return present_table::of(*device).require(memory, {"the memory given to layout_of"}).report();
}

} // namespace orime::detail
