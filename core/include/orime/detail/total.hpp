// The accumulator type of a sum or a product. Integers are widened to 64 bits, as indices are.
#pragma once

#include <orime/detail/numeric.hpp>
#include <orime/detail/record_value.hpp>

namespace orime::detail {

template <class T>
struct total_type {
    using type = T;
};
template <class T>
using total_t = typename total_type<T>::type;

/// The record T with each field in its accumulator type.
template <class T, class Members = members<T>>
struct record_total;

template <class T, std::size_t... K>
struct record_total<T, std::index_sequence<K...>> : rebound_record<T, total_t<member_type<T, K>>...> {
    using orime_term = T;

    /// Narrows each field, as an assignment in C++ does.
    operator T() const {
        T narrow{};
        for_each_number<T>([]<class Part>(Part, auto& to, auto from) { to = static_cast<typename Part::type>(from); },
                           narrow, *this);
        return narrow;
    }
};

/// It has the names of T's fields, and so shares T's description.
template <class T, class Members>
constexpr description_of<T> orime_describe(std::type_identity<record_total<T, Members>>, ::orime_global_scope);

template <number T>
    requires(sizeof(T) < 8 && !std::floating_point<T>)
struct total_type<T> {
    using type = std::conditional_t<std::is_signed_v<decltype(+arithmetic_t<T>{})>, std::int64_t, std::uint64_t>;
};
template <number T>
    requires(sizeof(T) == 8)
struct total_type<T> : arithmetic_type<T> {};
template <class T, std::size_t N>
struct total_type<T[N]> {
    using type = total_t<T>[N];
};
template <class T, std::size_t N>
struct total_type<std::array<T, N>> {
    using type = std::array<total_t<T>, N>;
};

template <class T, std::size_t... K>
constexpr bool keeps_its_fields(std::index_sequence<K...>) {
    return (std::same_as<total_t<member_type<T, K>>, member_type<T, K>> && ...);
}
template <plain_record T>
    requires(!keeps_its_fields<T>(members<T>{}))
struct total_type<T> {
    using type = record_total<T>;
};

/// Holds if Total is the accumulator type of Term or, for integers, any 64-bit integer.
template <class Total, class Term>
concept total_for = (std::integral<Total> && std::integral<Term> && sizeof(Total) == 8 && !std::same_as<Term, bool>) ||
                    std::same_as<typename Total::orime_term, Term>;

} // namespace orime::detail
