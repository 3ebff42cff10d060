// The optional parts of a device's arithmetic, and which of them a kernel needs to give the same bits as elsewhere.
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

/// What keeps the device from running ordinary kernels, or nothing. Doubles and 64-bit atomics do not count, because
/// programs can be written without them.
std::string limitation_of(const capabilities& offered);

/// Whether a statement of the code is that operation in that type.
bool computes(const ir::function& code, opcode op, number_type type);

/// Throws device_error, which names the kernel, what it needs, and the device.
void require_capabilities(const ir::kernel& kernel, const capabilities& offered, std::string_view device);

} // namespace orime::detail
