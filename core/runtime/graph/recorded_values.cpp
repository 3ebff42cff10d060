#include "core/runtime/graph/recorded_values.hpp"

#include "core/runtime/resolve/resolved_loop.hpp"
#include "core/support/host_memory.hpp"
#include "core/support/loaded_modules.hpp"

#include <fmt/format.h>

namespace orime::detail {

recorded_value::recorded_value(const void* place, std::size_t size, std::string variable,
                               std::vector<std::size_t> takers)
    : address(place), name(std::move(variable)), operands(std::move(takers)), frame(frame_holding(place)),
      bytes(static_cast<const std::byte*>(place), static_cast<const std::byte*>(place) + size) {
    for_each_module(
        [&](const loaded_module& module) { is_static |= module.holds(reinterpret_cast<std::uintptr_t>(place)); });
}

// The frame that held a variable may have ended, which a sanitizer would report.
[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] std::vector<std::byte> recorded_value::present_bytes() const {
    std::vector<std::byte> now = bytes;
    if (!is_static && (!frame || thread != std::this_thread::get_id()))
        return peek(address, now) == peek_result::copied ? now : std::vector<std::byte>();
    for (std::size_t k = 0; k < now.size(); ++k) now[k] = static_cast<const volatile std::byte*>(address)[k];
    return now;
}

void take_present_values(loop_request& work) {
    if (!work.recorded) return;
    for (const recorded_value& value : *work.recorded) {
        const std::vector<std::byte> now = value.present_bytes();
        if (value.is_static && !value.operands.empty()) {
            for (const std::size_t k : value.operands) std::memcpy(&work.operands[k].bits, now.data(), now.size());
            continue;
        }
        if (now == value.bytes || now.empty()) continue;
        if (value.frame && value.thread == std::this_thread::get_id() && frame_holding(value.address) != value.frame)
            continue;
        throw input_error(fmt::format(
            "{} is in a graph, and \"{}\" has changed since that was recorded; keep a number that "
            "changes in an orime::scalar, capture it by value to keep the old one, or record the graph anew",
            describe(work), value.name));
    }
}

} // namespace orime::detail
