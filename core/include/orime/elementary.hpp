/// \file
/// The elementary functions, with the same bits on every device.
///
/// They take kernel values, plain numbers and scalars. The result is a `float` if all operands are, and else a
/// `double`. Zeros, infinities, NaN and denormals follow C, but `errno` is not set. They are objects, so call them with
/// their namespace.
#pragma once

#include <orime/detail/maths/error_function.hpp>
#include <orime/detail/maths/exponential.hpp>
#include <orime/detail/maths/hyperbolic.hpp>
#include <orime/detail/maths/inverse_trigonometric.hpp>
#include <orime/detail/maths/logarithm.hpp>
#include <orime/detail/maths/power.hpp>
#include <orime/detail/maths/roots.hpp>
#include <orime/detail/maths/trigonometric.hpp>

namespace orime {

///@{
/// As in `<cmath>`, within 1 ulp, and with the same bits on every device: see elementary.hpp.
inline constexpr detail::maths::function<detail::maths::exp_algorithm> exp;
inline constexpr detail::maths::function<detail::maths::exp2_algorithm> exp2;
inline constexpr detail::maths::function<detail::maths::expm1_algorithm> expm1;
inline constexpr detail::maths::function<detail::maths::log_algorithm> log;
inline constexpr detail::maths::function<detail::maths::log2_algorithm> log2;
inline constexpr detail::maths::function<detail::maths::log10_algorithm> log10;
inline constexpr detail::maths::function<detail::maths::log1p_algorithm> log1p;
inline constexpr detail::maths::function<detail::maths::sin_algorithm> sin;
inline constexpr detail::maths::function<detail::maths::cos_algorithm> cos;
///@}

///@{
/// As in `<cmath>`, within 2 ulps, and with the same bits on every device: see elementary.hpp.
inline constexpr detail::maths::function<detail::maths::pow_algorithm, 2> pow;
inline constexpr detail::maths::function<detail::maths::tan_algorithm> tan;
inline constexpr detail::maths::function<detail::maths::asin_algorithm> asin;
inline constexpr detail::maths::function<detail::maths::acos_algorithm> acos;
inline constexpr detail::maths::function<detail::maths::atan_algorithm> atan;
inline constexpr detail::maths::function<detail::maths::atan2_algorithm, 2> atan2;
inline constexpr detail::maths::function<detail::maths::sinh_algorithm> sinh;
inline constexpr detail::maths::function<detail::maths::cosh_algorithm> cosh;
inline constexpr detail::maths::function<detail::maths::tanh_algorithm> tanh;
inline constexpr detail::maths::function<detail::maths::erf_algorithm> erf;
inline constexpr detail::maths::function<detail::maths::erfc_algorithm> erfc;
inline constexpr detail::maths::function<detail::maths::cbrt_algorithm> cbrt;
inline constexpr detail::maths::function<detail::maths::hypot_algorithm, 2> hypot;
///@}

/// `rsqrt(x)` is `1 / sqrt(x)` within 2 ulps, with the same bits on every device: see elementary.hpp.
inline constexpr detail::maths::function<detail::maths::rsqrt_algorithm> rsqrt;

} // namespace orime
