// Turns a step into launches for a device that runs native functions. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/plan.hpp"

namespace orime::detail {

/// Statements that one thread runs in about the time that waking the others takes.
inline constexpr std::int64_t light_statements = 40'000;

/// For loops that count_fused allows, and the one after them.
void plan_native_fusion(device_state& device, std::span<bound_step> loops, plan& result);
void plan_native(device_state& device, bound_step& work, plan& result);
/// Defined in native_scan.cpp.
void plan_native_scan(device_state& device, bound_step& work, bool light, plan& result);

/// For a launch whose own function calls the kernel's.
inline slot to_slot(native_function function, std::uint64_t bits) { return {reinterpret_cast<void*>(function), bits}; }
inline native_function function_in(const slot& place) { return reinterpret_cast<native_function>(place.buffer); }

} // namespace orime::detail
