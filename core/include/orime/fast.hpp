/// \file
/// Each device's own elementary functions, whose bits differ from one device to another.
#pragma once

#include <orime/math.hpp>

namespace orime {
namespace detail {

template <device_function Which>
using fast_object = function_object<own_function<Which>>;

} // namespace detail

/// The elementary functions of CUDA, HIP or OpenCL or, on a CPU, of the C library. They take the same operands as those
/// of elementary.hpp, but their bits and their accuracy differ between devices. On a CPU they are not vectorised.
namespace fast {

///@{
/// The device's own function of this name, whose bits differ between devices.
inline constexpr detail::fast_object<detail::device_function::exp> exp;
inline constexpr detail::fast_object<detail::device_function::exp2> exp2;
inline constexpr detail::fast_object<detail::device_function::expm1> expm1;
inline constexpr detail::fast_object<detail::device_function::log> log;
inline constexpr detail::fast_object<detail::device_function::log2> log2;
inline constexpr detail::fast_object<detail::device_function::log10> log10;
inline constexpr detail::fast_object<detail::device_function::log1p> log1p;
inline constexpr detail::fast_object<detail::device_function::pow> pow;
inline constexpr detail::fast_object<detail::device_function::sin> sin;
inline constexpr detail::fast_object<detail::device_function::cos> cos;
inline constexpr detail::fast_object<detail::device_function::tan> tan;
inline constexpr detail::fast_object<detail::device_function::asin> asin;
inline constexpr detail::fast_object<detail::device_function::acos> acos;
inline constexpr detail::fast_object<detail::device_function::atan> atan;
inline constexpr detail::fast_object<detail::device_function::atan2> atan2;
inline constexpr detail::fast_object<detail::device_function::sinh> sinh;
inline constexpr detail::fast_object<detail::device_function::cosh> cosh;
inline constexpr detail::fast_object<detail::device_function::tanh> tanh;
inline constexpr detail::fast_object<detail::device_function::erf> erf;
inline constexpr detail::fast_object<detail::device_function::erfc> erfc;
inline constexpr detail::fast_object<detail::device_function::cbrt> cbrt;
inline constexpr detail::fast_object<detail::device_function::hypot> hypot;
inline constexpr detail::fast_object<detail::device_function::rsqrt> rsqrt;
///@}

} // namespace fast
} // namespace orime
