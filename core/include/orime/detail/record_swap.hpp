// Swaps records in a kernel. std::swap would fail, because its temporary would be a proxy and not a copy.
#pragma once

#include <orime/detail/record_reference.hpp>

namespace orime {
namespace detail {

template <class T, class A, class B>
ORIME_INLINE inline void swap_numbers(A& a, B& b) {
    const auto swap_one = [](auto, auto& x, auto& y) ORIME_INLINE {
        const auto old = x;
        x = y;
        y = old;
    };
    for_each_number<T>(swap_one, a, b);
}

/// Both sides refer to the same kind of record or array, or one of them is a variable that holds such a record.
template <class A, class B>
concept swaps_with = std::same_as<typename A::orime_referent, typename B::orime_referent> ||
                     (kernel_record<B> && std::same_as<typename A::orime_referent, plain<B>>);

template <class A, class B>
    requires swaps_with<std::remove_cvref_t<A>, std::remove_cvref_t<B>> ||
             swaps_with<std::remove_cvref_t<B>, std::remove_cvref_t<A>>
ORIME_INLINE inline void swap(A&& a, B&& b) {
    if constexpr (kernel_record<A>)
        swap_numbers<plain<A>>(a, b);
    else
        swap_numbers<typename std::remove_cvref_t<A>::orime_referent>(a, b);
}

// For two proxies of the same type, only these overloads are a better match than std::swap.

template <class T, bool Traced, bool TracedSubscript, class... Members>
ORIME_INLINE inline void swap(const record_reference<T, Traced, TracedSubscript, Members...>& a,
                              const record_reference<T, Traced, TracedSubscript, Members...>& b) {
    swap_numbers<T>(a, b);
}

template <class T, std::size_t Column, class Element, class Index>
ORIME_INLINE inline void swap(const array_reference<T, Column, Element, Index>& a,
                              const array_reference<T, Column, Element, Index>& b) {
    swap_numbers<T>(a, b);
}

} // namespace detail

using detail::swap;

} // namespace orime
