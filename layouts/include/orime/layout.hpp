// Layout policies: how an array's elements are arranged in a device's memory.
#pragma once

#include <concepts>

namespace orime {

/// Lets the library choose. Arrays of numbers are stored densely, with the last index varying fastest.
struct automatic {};

namespace detail {

template <class T>
concept layout = std::same_as<T, automatic>;

} // namespace detail
} // namespace orime
