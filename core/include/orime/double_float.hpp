/// \file
/// A pair of floats with at least 44 bits, for devices whose doubles are slow or absent.
///
/// Sums, products and quotients are the double-word algorithms of Joldes, Muller and Popescu.
#pragma once

#include <orime/detail/float_pair.hpp>

#include <limits>

/// \typedef orime::double_float
/// A number that is the sum of two floats, `hi` and `lo`, with at least 44 bits of precision and the range of a float.
/// Its kernels use no `double`, and give the same bits on every device.
///
/// It has `+`, `-`, `*`, `/`, comparisons, sqrt(), abs(), orime::min, orime::max, orime::clamp, select(), orime::isnan,
/// orime::isinf, orime::isfinite and `std::numeric_limits`. Any number converts to it, and orime::cast converts it
/// back. A loop can reduce it with `sum`, `min`, `max` and op::product. Other functions do not compile for it.
/// \code
/// const orime::double_float third = orime::double_float(1) / 3;
/// const double rounded = orime::cast<double>(third);
/// \endcode

namespace orime {
namespace detail {

template <class... Ts>
concept pair_operands = ((kernel_number<Ts> || kernel_pair<Ts>) && ...) && (kernel_pair<Ts> || ...);

/// A double_float in the form that the operands are in.
template <class... Operands>
using pair_like = record_like<double_float, Operands...>;

template <class Pair, class Operand>
ORIME_INLINE inline Pair as_pair(const Operand& operand) {
    if constexpr (kernel_number<Operand>)
        return Pair(operand);
    else
        return Pair(operand.hi, operand.lo);
}

template <class Float>
ORIME_INLINE inline float_pair<Float> add_pairs(const float_pair<Float>& a, const float_pair<Float>& b) {
    const maths::wide<Float> heads = maths::two_sum(a.hi, b.hi);
    const maths::wide<Float> tails = maths::two_sum(a.lo, b.lo);
    const maths::wide<Float> sum = maths::fast_two_sum<Float>(heads.high, heads.low + tails.high);
    return finish_pair<Float>(heads.high, sum.high, tails.low + sum.low);
}

template <class Float>
ORIME_INLINE inline float_pair<Float> multiply_pairs(const float_pair<Float>& a, const float_pair<Float>& b) {
    const maths::wide<Float> heads = maths::two_product(a.hi, b.hi);
    return finish_pair<Float>(heads.high, heads.high, heads.low + fma(a.lo, b.hi, fma(a.hi, b.lo, a.lo * b.lo)));
}

template <class Float>
ORIME_INLINE inline float_pair<Float> divide_pairs(const float_pair<Float>& a, const float_pair<Float>& b) {
    const Float quotient = a.hi / b.hi;
    const Float remainder = fma(-quotient, b.lo, fma(-quotient, b.hi, a.hi) + a.lo);
    return finish_pair<Float>(quotient, quotient, remainder / b.hi);
}

template <kernel_pair A>
ORIME_INLINE inline pair_like<A> operator+(const A& a) {
    return {a.hi, a.lo};
}

template <kernel_pair A>
ORIME_INLINE inline pair_like<A> operator-(const A& a) {
    return {-a.hi, -a.lo};
}

// Operands are taken by value: a reference would make a kernel capture a local constexpr variable.
#define ORIME_PAIR_OPERATOR(symbol, expression)                                                                        \
    template <class A, class B>                                                                                        \
        requires pair_operands<A, B>                                                                                   \
    ORIME_INLINE inline auto operator symbol(A left, B right) {                                                        \
        const auto a = as_pair<pair_like<A, B>>(left);                                                                 \
        const auto b = as_pair<pair_like<A, B>>(right);                                                                \
        return expression;                                                                                             \
    }
#define ORIME_PAIR_ARITHMETIC(symbol, expression)                                                                      \
    ORIME_PAIR_OPERATOR(symbol, expression)                                                                            \
    template <class Float, class B>                                                                                    \
        requires pair_operands<float_pair<Float>, B>                                                                   \
    ORIME_INLINE inline float_pair<Float>& operator symbol##=(float_pair<Float>& a, B b) {                             \
        static_assert(std::same_as<decltype(a symbol b), float_pair<Float>>,                                           \
                      "a plain variable cannot take a kernel value: declare it with orime::local");                    \
        return a = a symbol b;                                                                                         \
    }
ORIME_PAIR_ARITHMETIC(+, add_pairs(a, b))
ORIME_PAIR_ARITHMETIC(-, add_pairs(a, -b))
ORIME_PAIR_ARITHMETIC(*, multiply_pairs(a, b))
ORIME_PAIR_ARITHMETIC(/, divide_pairs(a, b))
ORIME_PAIR_OPERATOR(<, convert<bool>((a.hi < b.hi) | ((a.hi == b.hi) & (a.lo < b.lo))))
ORIME_PAIR_OPERATOR(<=, convert<bool>((a.hi < b.hi) | ((a.hi == b.hi) & (a.lo <= b.lo))))
ORIME_PAIR_OPERATOR(==, convert<bool>((a.hi == b.hi) & (a.lo == b.lo)))
ORIME_PAIR_OPERATOR(!=, convert<bool>((a.hi != b.hi) | (a.lo != b.lo)))
ORIME_PAIR_OPERATOR(>, b < a)
ORIME_PAIR_OPERATOR(>=, b <= a)
#undef ORIME_PAIR_ARITHMETIC
#undef ORIME_PAIR_OPERATOR

// What orime::sqrt and its kin do with a double_float: see function_object.hpp.

template <kernel_pair X>
ORIME_INLINE inline pair_like<X> apply_to_pairs(sqrt_function, const X& x) {
    const auto root = sqrt(x.hi);
    return finish_pair(root, root, (fma(-root, root, x.hi) + x.lo) / (root + root));
}

template <kernel_pair X>
ORIME_INLINE inline pair_like<X> apply_to_pairs(abs_function, const X& x) {
    return {abs(x.hi), select(x.hi < 0.0F, -x.lo, x.lo)};
}

template <class Test, kernel_pair X>
    requires std::same_as<Test, isnan_function> || std::same_as<Test, isinf_function> ||
             std::same_as<Test, isfinite_function>
ORIME_INLINE inline auto apply_to_pairs(Test test, const X& x) {
    return test(x.hi);
}

/// For one arm that is a plain number. With two double_floats, select treats them as any record.
template <kernel_number Condition, class A, class B>
    requires pair_operands<A, B>
ORIME_INLINE inline auto apply_to_pairs(select_function choose, const Condition& condition, const A& a, const B& b) {
    return choose(condition, as_pair<pair_like<A>>(a), as_pair<pair_like<B>>(b));
}

template <class A, class B>
    requires pair_operands<A, B>
ORIME_INLINE inline auto apply_to_pairs(min_function, const A& a, const B& b) {
    return select(b < a, b, a);
}

template <class A, class B>
    requires pair_operands<A, B>
ORIME_INLINE inline auto apply_to_pairs(max_function, const A& a, const B& b) {
    return select(a < b, b, a);
}

template <class X, class Low, class High>
    requires pair_operands<X, Low, High>
ORIME_INLINE inline auto apply_to_pairs(clamp_function, const X& x, const Low& low, const High& high) {
    return min(max(x, low), high);
}

template <number To, kernel_pair X>
ORIME_INLINE inline auto apply_to_pairs(cast_function<To> cast_number, const X& x) {
    if constexpr (std::same_as<To, double>) {
        return select(x.lo == 0.0F, cast_number(x.hi), cast_number(x.hi) + cast_number(x.lo)); // Keeps -0.
    } else if constexpr (std::same_as<To, float> || std::same_as<To, bool>) {
        return cast_number(x.hi);
    } else if constexpr (std::is_enum_v<To>) {
        return cast_number(apply_to_pairs(cast_function<arithmetic_t<To>>{}, x));
    } else {
        using limits = std::numeric_limits<To>;
        constexpr auto past_high = static_cast<float>((limits::max() >> 1) + 1) * 2;
        const auto saturated = cast_number(x.hi);
        // lo counts only beside a whole hi, and hi may be just beyond the range although the value is within.
        const auto step = cast<std::int64_t>(select(x.hi > 0.0F, floor(x.lo), ceil(x.lo)));
        const auto sum = convert<std::uint64_t>(saturated) + convert<std::uint64_t>(x.hi == past_high) +
                         convert<std::uint64_t>(step);
        const auto is_whole = trunc(x.hi) == x.hi;
        const auto reaches_low = x >= static_cast<float>(limits::min());
        const auto below_high = x < past_high;
        return select(is_whole & reaches_low & below_high, convert<To>(sum), saturated);
    }
}

template <>
struct cast_function<double_float> {
    template <class From>
        requires kernel_number<From> || kernel_pair<From>
    ORIME_INLINE pair_like<From> operator()(const From& x) const {
        return as_pair<pair_like<From>>(x);
    }
};

} // namespace detail
} // namespace orime

/// The limits are those of float, except for the precision.
template <class Float>
struct std::numeric_limits<orime::detail::float_pair<Float>> : std::numeric_limits<float> {
    static constexpr bool is_iec559 = false;
    static constexpr bool has_signaling_NaN = false; // NOLINT(readability-identifier-naming): the standard's name.
    static constexpr int digits = 44;
    static constexpr int digits10 = 12;
    static constexpr int max_digits10 = 17;

    static constexpr orime::double_float epsilon() { return {0x1p-43F, 0}; }
    static constexpr orime::double_float min() { return {numeric_limits<float>::min(), 0}; }
    static constexpr orime::double_float max() { return {numeric_limits<float>::max(), 0}; }
    static constexpr orime::double_float lowest() { return {numeric_limits<float>::lowest(), 0}; }
    static constexpr orime::double_float denorm_min() { return {numeric_limits<float>::denorm_min(), 0}; }
    static constexpr orime::double_float infinity() { return {numeric_limits<float>::infinity(), 0}; }
    // NOLINTNEXTLINE(readability-identifier-naming): the standard's name.
    static constexpr orime::double_float quiet_NaN() { return {numeric_limits<float>::quiet_NaN(), 0}; }
};
