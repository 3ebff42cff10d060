/// \file
/// Short vectors: aligned records, of which a GPU loads or stores up to 16 bytes in one instruction.
#pragma once

#include <orime/detail/structure.hpp>
#include <orime/math.hpp>

namespace orime {

/// A record of two numbers. It has `+`, `-`, `*`, `/` and their assignments, by component or with a number.
template <class T>
struct alignas(2 * sizeof(T)) vec2 {
    T x; ///< The first component.
    T y; ///< The second component.
};
ORIME_RECORD_TEMPLATE(vec2, x, y);

/// A record of four numbers. It has `+`, `-`, `*`, `/` and their assignments, by component or with a number.
template <class T>
struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) vec4 {
    T x; ///< The first component.
    T y; ///< The second component.
    T z; ///< The third component.
    T w; ///< The fourth component.
};
ORIME_RECORD_TEMPLATE(vec4, x, y, z, w);

namespace detail {

template <class T>
inline constexpr bool is_short_vector<vec2<T>> = true;
template <class T>
inline constexpr bool is_short_vector<vec4<T>> = true;

/// A value or a reference, in either form of a kernel.
template <class V>
concept short_vector = kernel_record<V> && is_short_vector<plain<V>>;

template <class A, class B>
concept vector_operands = (short_vector<A> && (kernel_number<B> || std::same_as<plain<A>, plain<B>>)) ||
                          (kernel_number<A> && short_vector<B>);

/// A number counts as a vector of itself. The result has the vector's type.
template <class A, class B, class Operation>
ORIME_INLINE inline auto componentwise(const A& a, const B& b, const Operation& operation) {
    using vector = plain<std::conditional_t<kernel_number<A>, B, A>>;
    using result = record_like<vector, A, B>;
    const auto as_vector = []<class Given>(const Given& given) ORIME_INLINE {
        result whole{};
        if constexpr (kernel_number<Given>)
            for_each_number<vector>([&](auto, auto& to) ORIME_INLINE { to = cast<decltype(vector::x)>(given); }, whole);
        else
            assign_numbers<vector>(whole, given);
        return whole;
    };
    result left = as_vector(a);
    for_each_number<vector>([&](auto, auto& to, const auto& other)
                                ORIME_INLINE { to = convert<decltype(vector::x)>(operation(to, other)); },
                            left, as_vector(b));
    return left;
}

#define ORIME_VECTOR_OPERATOR(symbol)                                                                                  \
    template <class A, class B>                                                                                        \
        requires vector_operands<A, B>                                                                                 \
    ORIME_INLINE inline auto operator symbol(const A& a, const B& b) {                                                 \
        return componentwise(a, b, [](const auto& x, const auto& y) ORIME_INLINE { return x symbol y; });              \
    }                                                                                                                  \
    template <template <class> class Vector, class T, class B>                                                         \
        requires(short_vector<Vector<T>> && vector_operands<Vector<T>, B>)                                             \
    ORIME_INLINE inline Vector<T>& operator symbol##=(Vector<T>& a, const B & b) {                                     \
        return a = a symbol b;                                                                                         \
    }
ORIME_VECTOR_OPERATOR(+)
ORIME_VECTOR_OPERATOR(-)
ORIME_VECTOR_OPERATOR(*)
ORIME_VECTOR_OPERATOR(/)
#undef ORIME_VECTOR_OPERATOR

} // namespace detail

// References to elements are in detail, and values here, so both places need the operators.
using detail::operator+;
using detail::operator-;
using detail::operator*;
using detail::operator/;
using detail::operator+=;
using detail::operator-=;
using detail::operator*=;
using detail::operator/=;

} // namespace orime
