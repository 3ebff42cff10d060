// Finds the digits by which a radix sort orders its keys.
#pragma once

#include <orime/atomic.hpp>
#include <orime/math.hpp>
#include <orime/record.hpp>

#include <climits>

namespace orime::detail {

inline constexpr int digit_bits = 8;
inline constexpr std::int64_t digit_values = 1 << digit_bits;

/// Says how the bits of a key become an unsigned number of the same order. Keys move as their bits, which never change.
template <class Word>
struct key_order {
    Word sign;  ///< It is the sign bit of a floating-point key, and 0 for an integer.
    Word zero;  ///< A key of zero becomes this.
    Word most;  ///< What would become more than this, or less than 0, is NaN.
    Word shift; ///< The pass's digit starts at this bit.
};
ORIME_RECORD_TEMPLATE(key_order, sign, zero, most, shift);

/// The two zeros are equal. Every NaN comes last, since its sign and payload may differ from device to device.
ORIME_INLINE inline auto ordered(const auto& key, const auto& order) {
    return min(select((key & order.sign) != 0U, order.zero + order.sign - key, order.zero + key), order.most);
}

/// Marks in the two words of `differing` the bits that are set in a key's difference from the first.
void note_difference(const auto& differing, const auto& difference) {
    atomic_or(differing[0], cast<std::uint32_t>(difference));
    if constexpr (sizeof(value_t<decltype(difference)>) == 8)
        atomic_or(differing[1], cast<std::uint32_t>(difference >> 32));
}

ORIME_INLINE inline auto digit_of(const auto& key, const auto& order) {
    return cast<std::uint32_t>(ordered(key, order) >> order.shift) & std::uint32_t{digit_values - 1};
}

} // namespace orime::detail
