// Watches the variables that an ordinary kernel in a graph has read from the host, so that no run uses a stale value.
//
// A global's new value is passed on, as for a traced kernel. Any other variable may by now be another that took its
// place, or may have changed only to record the next graph, so its change is refused.
#pragma once

#include "core/support/stack_frames.hpp"

#include <orime/detail/loop_request.hpp>

#include <thread>

namespace orime::detail {

struct recorded_value {
    /// `takers` lists the operands that are this number. It is empty if anything else of the launch depends on it.
    recorded_value(const void* place, std::size_t size, std::string variable, std::vector<std::size_t> takers = {});

    /// Returns the bytes that are there now, or none if the memory is gone.
    [[nodiscard]] std::vector<std::byte> present_bytes() const;

    const void* address;
    std::string name;
    std::vector<std::size_t> operands;
    bool is_static = false;
    std::optional<stack_frame> frame;
    std::thread::id thread = std::this_thread::get_id();
    std::vector<std::byte> bytes;
};

struct recorded_values : std::vector<recorded_value> {};

/// Puts the present values of globals into the operands. Throws input_error if another variable has changed.
void take_present_values(loop_request& work);

} // namespace orime::detail
