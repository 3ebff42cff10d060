// The functions that are left to each device: those of orime::fast::, and fmod, which is exact.
#pragma once

#include <orime/detail/number.hpp>

namespace orime::detail {

/// Those with two operands come last.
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

/// As CUDA C and OpenCL C spell it for doubles.
const char* name_of(device_function which);

/// The bits of the C library's result, from those of the operands. Native kernels call this too, so that a compiler
/// cannot put its own value in the library's place.
[[gnu::const]] std::uint64_t evaluate_on_host(device_function which, number_type type, std::uint64_t a,
                                              std::uint64_t b) noexcept;

} // namespace orime::detail
