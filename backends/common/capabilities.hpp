// Describes the optional parts of a device's arithmetic, and checks that it has those that a kernel's bits depend on.
#pragma once

#include "core/ir/function.hpp"

#include <string>
#include <string_view>

namespace orime::detail {

struct float_capabilities {
    bool denormals = true;
    bool infinities_and_nan = true;
    bool rounding_to_nearest = true;
    bool fused_multiply_add = true;
    bool exact_divide_and_sqrt = true;
};

struct capabilities {
    bool long_integers = true;
    bool long_atomics = true;
    bool has_doubles = true;
    float_capabilities floats = {};
    float_capabilities doubles = {};
};

/// Returns what keeps the device from running ordinary kernels, or an empty string. Doubles and 64-bit atomics do not
/// count, because programs can be written without them.
std::string limitation_of(const capabilities& offered);

/// Returns whether the code has a statement with this opcode and type.
bool computes(const ir::function& code, opcode op, number_type type);

/// Throws device_error, which names the kernel, what it needs, and the device.
void require_capabilities(const ir::kernel& kernel, const capabilities& offered, std::string_view device);

} // namespace orime::detail
