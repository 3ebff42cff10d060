// Declares double_float for the headers that treat it as one number, although it is stored as a record.
#pragma once

#include <orime/detail/number.hpp>

namespace orime {
namespace detail {

/// Float is float natively, and a kernel value while tracing.
template <class Float>
struct float_pair;

} // namespace detail

using double_float = detail::float_pair<float>;

namespace detail {

template <class T>
concept numeric = number<T> || std::same_as<T, double_float>;

} // namespace detail
} // namespace orime
