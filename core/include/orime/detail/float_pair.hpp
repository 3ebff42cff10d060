// The representation of double_float, and its conversions from the other numbers.
#pragma once

#include <orime/detail/maths/wide.hpp>

namespace orime::detail {

/// A double_float or a reference to one, plain or traced.
template <class T>
concept kernel_pair = kernel_record<T> && std::same_as<plain<T>, double_float>;

/// The value is hi + lo, where hi is that sum rounded to a float, so each value has one representation. If hi is
/// infinite or NaN, lo is zero.
template <class Float>
struct float_pair {
    Float hi;
    Float lo;

    float_pair() = default;
    /// The caller promises that high + low rounds to high.
    ORIME_INLINE constexpr float_pair(const Float& high, const Float& low) : hi(high), lo(low) {}

    template <kernel_number Number>
        requires(traced<Float> || !traced<Number>)
    ORIME_INLINE float_pair(Number value) : float_pair(pair_of(value)) {}
    template <class Other>
        requires(traced<Float> && !traced<Other>)
    float_pair(const float_pair<Other>& other) : hi(other.hi), lo(other.lo) {}

    template <number To>
        requires(!traced<Float>)
    explicit operator To() const {
        return cast<To>(*this);
    }

private:
    template <class Number>
    ORIME_INLINE static auto pair_of(const Number& value);
};
ORIME_RECORD_TEMPLATE(float_pair, hi, lo);

/// Normalises high + low. Error terms turn an infinity into NaN and lose the sign of a zero, so those cases come from
/// `rough`, the same operation on plain floats. It is doubled in case only the refined result overflowed.
template <class Float>
ORIME_INLINE inline float_pair<Float> finish_pair(const Float& rough, const Float& high, const Float& low) {
    const maths::wide<Float> sum = maths::fast_two_sum(high, low);
    const auto regular = isfinite(sum.high) & (sum.high != 0.0F);
    return {select(regular, sum.high, rough + rough), select(regular, sum.low, 0.0F)};
}

/// The result is traced only if Number is, so a double literal is converted on the host and never reaches the device.
template <class Float>
template <class Number>
ORIME_INLINE inline auto float_pair<Float>::pair_of(const Number& value) {
    using type = arithmetic_t<plain<Number>>;
    using part = like<float, Number>;
    const part rough = convert<float>(value);
    if constexpr (std::same_as<type, double>) {
        // Rounds to 24 bits by hand: g++ 12 drops a conversion to float and back when it vectorises two of them.
        constexpr std::uint64_t last_bit = std::uint64_t{1} << 29;
        const auto head = bit_cast<double>((bit_cast<std::uint64_t>(value) + last_bit / 2) & -last_bit);
        return finish_pair<part>(rough, convert<float>(head), convert<float>(value - head));
    } else if constexpr (std::integral<type> && sizeof(type) >= 4) {
        using wide = std::conditional_t<std::is_signed_v<type>, std::int64_t, std::uint64_t>;
        const auto rest = convert<std::int64_t>(convert<wide>(value) - cast<wide>(rough));
        const maths::wide<part> sum = maths::fast_two_sum<part>(rough, convert<float>(rest));
        return float_pair<part>(sum.high, sum.low);
    } else {
        return float_pair<part>(rough, 0.0F);
    }
}

} // namespace orime::detail
