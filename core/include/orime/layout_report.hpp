/// \file
/// Asks which layout a device holds data in, and why.
#pragma once

#include <orime/array.hpp>
#include <orime/data_region.hpp>

#include <string>

namespace orime {

/// The layout that a device holds some data in, as layout_of() returns it.
struct layout_report {
    std::string name;   ///< The layout, such as `soa`, `aosoa<8>`, `order<1, 0>` or `custom`.
    std::string reason; ///< Why it was chosen, as text for a person to read.
};

namespace detail {

layout_report report_layout(const storage* contents);
layout_report report_layout(const host_bytes& memory, device_state* device);

} // namespace detail

/// Reports an array's layout on the device that used it last.
template <class T, class Layout, int Rank>
[[nodiscard]] layout_report layout_of(const array<T, Layout, Rank>& data) {
    return detail::report_layout(detail::access::storage_of(data).get());
}

/// Reports the layout of a device's copy of your own memory.
/// \throws input_error unless the memory is in a data region on `where`.
template <detail::host_memory Memory>
[[nodiscard]] layout_report layout_of(Memory&& memory, const device& where = {}) {
    return detail::report_layout(detail::bytes_of(memory), detail::access::state(where));
}

} // namespace orime
