// The maths functions that each device takes from its own library: those of orime::fast, and fmod, which is exact.
#pragma once

#include <orime/detail/number.hpp>

namespace orime::detail {

/// The functions with two operands come last, which operand_count relies on.
enum class device_function : std::uint8_t {
    exp,
    exp2,
    expm1,
    log,
    log2,
    log10,
    log1p,
    sin,
    cos,
    tan,
    asin,
    acos,
    atan,
    sinh,
    cosh,
    tanh,
    erf,
    erfc,
    cbrt,
    rsqrt,
    pow,
    atan2,
    hypot,
    fmod
};

constexpr std::size_t operand_count(device_function which) { return which < device_function::pow ? 1 : 2; }

/// Returns the name of the double version in CUDA C and OpenCL C.
const char* name_of(device_function which);

/// Calls the C library's function, with operands and result as bits. Native kernels call this too, so that constant
/// folding cannot give a different result.
[[gnu::const]] std::uint64_t evaluate_on_host(device_function which, number_type type, std::uint64_t a,
                                              std::uint64_t b) noexcept;

} // namespace orime::detail
