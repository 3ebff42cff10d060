// Splits a value into its numbers, called parts, and reassembles it, both natively and while tracing.
#pragma once

#include <orime/detail/value.hpp>

#include <cstddef>
#include <cstdint>
#include <tuple>

namespace orime {

/// The result of op::argmin and op::argmax: the extreme value, and the index at which it occurs.
template <class Value, class Index = std::int64_t>
struct indexed {
    Value value;
    Index index;
};

namespace detail {

/// Describes number Ordinal of a value, which lies Offset bytes into the value's storage.
template <number T, std::size_t Ordinal, std::size_t Offset>
struct part {
    using type = T;
    static constexpr std::size_t ordinal = Ordinal;
    static constexpr std::size_t offset = Offset;
};

/// build(make) calls make(part) for each part in order, and assembles a T from what it returns.
/// visit(value, f) calls f(part, number) for each part in order.
template <class T>
struct parts;

template <number T>
struct parts<T> {
    static constexpr std::size_t count = 1;

    template <std::size_t First = 0, class Make>
    ORIME_INLINE static auto build(const Make& make) {
        return make(part<T, First, 0>{});
    }
    template <std::size_t First = 0, class Value, class Visit>
    ORIME_INLINE static void visit(const Value& value, const Visit& f) {
        f(part<T, First, 0>{}, value);
    }
};

template <number T>
struct parts<indexed<T>> {
    static constexpr std::size_t count = 2;
    template <std::size_t First>
    using value_part = part<T, First, offsetof(indexed<T>, value)>;
    template <std::size_t First>
    using index_part = part<std::int64_t, First + 1, offsetof(indexed<T>, index)>;

    template <std::size_t First = 0, class Make>
    ORIME_INLINE static auto build(const Make& make) {
        using result = indexed<decltype(make(value_part<First>{})), decltype(make(index_part<First>{}))>;
        return result{make(value_part<First>{}), make(index_part<First>{})};
    }
    template <std::size_t First = 0, class Value, class Visit>
    ORIME_INLINE static void visit(const Value& value, const Visit& f) {
        f(value_part<First>{}, value.value);
        f(index_part<First>{}, value.index);
    }
};

/// The sum of the first N of Counts.
template <std::size_t N, std::size_t... Counts>
inline constexpr std::size_t sum_of_first = [] {
    const std::size_t counts[] = {Counts..., 0};
    std::size_t sum = 0;
    for (std::size_t k = 0; k != N; ++k) sum += counts[k];
    return sum;
}();

template <class Positions, class... Ts>
struct tuple_parts;

template <std::size_t... K, class... Ts>
struct tuple_parts<std::index_sequence<K...>, Ts...> {
    static constexpr std::size_t count = (parts<Ts>::count + ... + 0);
    template <std::size_t N>
    static constexpr std::size_t before = sum_of_first<N, parts<Ts>::count...>;

    template <std::size_t First = 0, class Make>
    ORIME_INLINE static auto build(const Make& make) {
        using result = std::tuple<decltype(parts<Ts>::template build<First + before<K>>(make))...>;
        return result{parts<Ts>::template build<First + before<K>>(make)...};
    }
    template <std::size_t First = 0, class Value, class Visit>
    ORIME_INLINE static void visit(const Value& value, const Visit& f) {
        (parts<Ts>::template visit<First + before<K>>(std::get<K>(value), f), ...);
    }
};

template <class... Ts>
struct parts<std::tuple<Ts...>> : tuple_parts<std::index_sequence_for<Ts...>, Ts...> {};

template <class T>
inline constexpr bool is_tuple = false;
template <class... Ts>
inline constexpr bool is_tuple<std::tuple<Ts...>> = true;

/// A type that a scalar can hold, and that a loop can take by value.
template <class T>
concept device_value = !is_tuple<T> && requires { parts<T>::count; };

} // namespace detail
} // namespace orime
