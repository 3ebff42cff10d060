/// \file
/// Atomic updates, which several iterations or lanes may make to one element at once.
///
/// The target is an element of an argument or of an orime::shared() array: a 32- or 64-bit integer, a `float` or a
/// `double`. Integers wrap around, and an atomic orders no other access. Old values and floating-point sums depend on
/// the order of the iterations, so their bits may differ between runs. A target that is a variable causes an
/// orime::kernel_error.
/// \code
/// std::vector<int> counts(2);
/// orime::loop(n).with(x, counts).run([](auto i, auto x, auto counts) {
///     orime::atomic_add(counts[orime::select(x[i] < 0, 0, 1)], 1);
/// });
/// \endcode
#pragma once

#include <orime/detail/markers.hpp>
#include <orime/math.hpp>

namespace orime {
namespace detail {

/// The readable errors for what an atomic cannot take.
template <atomic_kind Kind, class Place, class Value>
constexpr bool require_atomic() {
    using type = plain<Place>;
    constexpr bool is_bitwise =
        Kind == atomic_kind::bit_and || Kind == atomic_kind::bit_or || Kind == atomic_kind::bit_xor;
    constexpr bool is_word = sizeof(type) >= 4 && !std::is_enum_v<type>;
    constexpr bool has_bits = !is_bitwise || std::integral<type>;
    // Elsewhere, converting the operand first gives what converting the result would.
    constexpr bool computes = is_bitwise || Kind == atomic_kind::add;
    constexpr bool keeps_fractions = !computes || std::floating_point<type> || !std::floating_point<plain<Value>>;
    static_assert(!std::is_const_v<Place>, "this element is const: pass .with(...) an array that may be written");
    static_assert(is_word, "an atomic needs an element of 32 or 64 bits: make it an int, a long, a float or a double");
    static_assert(has_bits, "atomic_and, atomic_or and atomic_xor need an element that is an integer");
    static_assert(keeps_fractions, "an atomic on an integer would drop this operand's fraction: convert it with "
                                   "orime::cast, or make the element a float or a double");
    return !std::is_const_v<Place> && is_word && has_bits && keeps_fractions;
}

template <atomic_kind Kind, class Place, class Value, class Expected = int>
ORIME_INLINE inline Place apply_converted(Place& target, const Value& value, const Expected& expected = 0) {
    using type = plain<Place>;
    if constexpr (!traced<Place>) {
        if (orime_in_kernel())
            return from_bits<type>(
                orime_atomic(Kind, type_of<type>, &target, to_bits(cast<type>(value)), to_bits(cast<type>(expected))));
        return native_atomic<Kind>(target, cast<type>(value), cast<type>(expected));
    } else {
        // Devices have the most operations for unsigned integers.
        constexpr bool as_it_is = Kind == atomic_kind::min || Kind == atomic_kind::max ||
                                  (Kind == atomic_kind::add && std::floating_point<type>);
        using operand = std::conditional_t<as_it_is, type, unsigned_like<type>>;
        const auto id_of = [](const auto& given) { return id_as<operand>(bit_cast<operand>(cast<type>(given))); };
        const value_id ids[] = {id_of(value), Kind == atomic_kind::compare_exchange ? id_of(expected) : no_value};
        return bit_cast<type>(
            kernel_value<operand>(defined_by{trace::atomic(Kind, type_of<operand>, target.id(), ids[0], ids[1])}));
    }
}

/// Gives the element's old value. An operand that the element cannot hold is compared as it is, and not cut short.
template <atomic_kind Kind, class Place, class Value, class Expected = plain<Place>>
ORIME_INLINE inline auto apply_atomic(Place& target, const Value& value, const Expected& expected = {}) {
    using type = plain<Place>;
    using limits = std::numeric_limits<type>;
    constexpr bool is_extreme = Kind == atomic_kind::min || Kind == atomic_kind::max;
    if constexpr (!require_atomic<Kind, Place, Value>()) {
        return target;
    } else if constexpr (is_extreme && std::integral<type> && std::floating_point<plain<Value>>) {
        constexpr type neutral = Kind == atomic_kind::min ? limits::max() : limits::min();
        return apply_converted<Kind>(target, select(isnan(value), neutral, cast<type>(value)));
    } else if constexpr (is_extreme && std::integral<type> && !std::same_as<plain<Value>, type>) {
        return apply_converted<Kind>(target, clamp(value, limits::min(), limits::max()));
    } else if constexpr (!std::same_as<plain<Expected>, type>) {
        // Where no element can equal it, storing the very bits that were found changes nothing.
        using common = compared_as<type, plain<Expected>>;
        const auto nearest = cast<type>(expected);
        const auto can_match = (cast<common>(nearest) == cast<common>(expected)) | isnan(nearest);
        return apply_converted<Kind>(target, select(can_match, cast<type>(value), nearest), nearest);
    } else {
        return apply_converted<Kind>(target, value, expected);
    }
}

} // namespace detail

#define ORIME_ATOMIC(name, fetch_name, kind)                                                                           \
    template <detail::kernel_number Place, detail::kernel_number Value>                                                \
    ORIME_INLINE inline void name(Place& target, Value value) {                                                        \
        detail::apply_atomic<detail::atomic_kind::kind>(target, value);                                                \
    }                                                                                                                  \
    template <detail::kernel_number Place, detail::kernel_number Value>                                                \
    ORIME_INLINE inline auto fetch_name(Place& target, Value value) {                                                  \
        return detail::apply_atomic<detail::atomic_kind::kind>(target, value);                                         \
    }
///@{
/// Adds `value` to the element atomically (see atomic.hpp). The `fetch` form returns the old value.
ORIME_ATOMIC(atomic_add, atomic_fetch_add, add)
///@}

///@{
/// Stores the lesser or the greater of the element and `value` atomically (see atomic.hpp). A NaN wins. The `fetch`
/// forms return the old value.
ORIME_ATOMIC(atomic_min, atomic_fetch_min, min)
ORIME_ATOMIC(atomic_max, atomic_fetch_max, max)
///@}

///@{
/// Applies a bitwise operation to an integer element atomically (see atomic.hpp). The `fetch` forms return the old
/// value.
ORIME_ATOMIC(atomic_and, atomic_fetch_and, bit_and)
ORIME_ATOMIC(atomic_or, atomic_fetch_or, bit_or)
ORIME_ATOMIC(atomic_xor, atomic_fetch_xor, bit_xor)
///@}
#undef ORIME_ATOMIC

/// Subtracts `value` from the element atomically (see atomic.hpp), and returns the old value.
template <detail::kernel_number Place, detail::kernel_number Value>
ORIME_INLINE inline auto atomic_fetch_sub(Place& target, Value value) {
    using type = value_t<Place>;
    using wrapping = std::conditional_t<std::integral<type>, detail::unsigned_like<type>, type>;
    if constexpr (detail::require_atomic<detail::atomic_kind::add, Place, Value>())
        return atomic_fetch_add(target, bit_cast<type>(-bit_cast<wrapping>(cast<type>(value))));
    else
        return target;
}

/// Subtracts `value` from the element atomically (see atomic.hpp).
template <detail::kernel_number Place, detail::kernel_number Value>
ORIME_INLINE inline void atomic_sub(Place& target, Value value) {
    atomic_fetch_sub(target, value);
}

/// Stores `value` in the element atomically (see atomic.hpp), and returns the old value.
template <detail::kernel_number Place, detail::kernel_number Value>
ORIME_INLINE inline auto atomic_exchange(Place& target, Value value) {
    return detail::apply_atomic<detail::atomic_kind::exchange>(target, value);
}

/// Stores `desired` atomically (see atomic.hpp) if the element has the bits of `expected`. It returns the old value
/// either way.
template <detail::kernel_number Place, detail::kernel_number Expected, detail::kernel_number Desired>
ORIME_INLINE inline auto atomic_compare_exchange(Place& target, Expected expected, Desired desired) {
    return detail::apply_atomic<detail::atomic_kind::compare_exchange>(target, desired, expected);
}

} // namespace orime
