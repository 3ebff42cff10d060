/// \file
/// The operations that a reduction can use.
#pragma once

#include <orime/detail/parts.hpp>
#include <orime/detail/total.hpp>
#include <orime/double_float.hpp>

#include <limits>

namespace orime {
namespace detail {

template <numeric T>
inline constexpr T highest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
template <numeric T>
inline constexpr T lowest = std::floating_point<T> ? static_cast<T>(-highest<T>) : std::numeric_limits<T>::lowest();
template <>
inline constexpr double_float lowest<double_float>{lowest<float>, 0};

/// An operation has identity<V>(), whose type is that of the result for kernel values of type V,
/// lift(value, index), which turns one value into a result, and combine(a, b).
struct operation {
    ORIME_INLINE static auto lift(const auto& value, const auto& /*index*/) { return value; }
};

/// `value`, or NaN if `probe` is. It is one NaN for all, since devices give theirs different signs and payloads.
template <class Probe, class Value>
ORIME_INLINE inline Value unless_nan(const Probe& probe, const Value& value) {
    if constexpr (std::numeric_limits<plain<Value>>::has_quiet_NaN)
        return select(isnan(probe), std::numeric_limits<plain<Value>>::quiet_NaN(), value);
    else
        return value;
}

#define ORIME_OPERATION(name, start, expression)                                                                       \
    struct name##_operation : operation {                                                                              \
        template <numeric V>                                                                                           \
        [[nodiscard]] auto identity() const {                                                                          \
            return start;                                                                                              \
        }                                                                                                              \
        ORIME_INLINE static auto combine(const auto& a, const auto& b) { return expression; }                          \
    };
ORIME_OPERATION(sum, total_t<V>{0}, a + b)
ORIME_OPERATION(product, total_t<V>{1}, (a * b))
// orime::min and orime::max keep a NaN on their left.
ORIME_OPERATION(min, highest<arithmetic_t<V>>, unless_nan(b, orime::min(a, b)))
ORIME_OPERATION(max, lowest<arithmetic_t<V>>, unless_nan(b, orime::max(a, b)))
ORIME_OPERATION(logical_and, true, (a & b))
ORIME_OPERATION(logical_or, false, a | b)
ORIME_OPERATION(bit_and, static_cast<arithmetic_t<V>>(-1), (a & b))
ORIME_OPERATION(bit_or, arithmetic_t<V>{0}, a | b)
ORIME_OPERATION(bit_xor, arithmetic_t<V>{0}, a ^ b)
#undef ORIME_OPERATION

/// A NaN beats every number.
template <bool Least>
struct locate_operation : operation {
    template <number V>
    [[nodiscard]] indexed<arithmetic_t<V>> identity() const {
        return {Least ? highest<arithmetic_t<V>> : lowest<arithmetic_t<V>>, highest<std::int64_t>};
    }

    template <class Value, class Index>
    ORIME_INLINE static indexed<like<arithmetic_t<plain<Value>>, Value>, Index> lift(const Value& value,
                                                                                     const Index& index) {
        return {convert<arithmetic_t<plain<Value>>>(value), index};
    }

    template <class Located>
    ORIME_INLINE static Located combine(const Located& a, const Located& b) {
        const auto take = prefers_right(a.value, b.value, b.index < a.index);
        return {select(take, b.value, a.value), select(take, b.index, a.index)};
    }

private:
    /// Conditions stay conditions here: g++ does not vectorise a mixture of those and the ints that & makes of them.
    template <class Value, class Condition>
    ORIME_INLINE static Condition prefers_right(const Value& a, const Value& b, const Condition& is_earlier) {
        const Condition better = Least ? b < a : b > a;
        const Condition earlier_tie = (b == a) & is_earlier;
        const Condition by_number = better | earlier_tie;
        if constexpr (std::floating_point<plain<Value>>) {
            const Condition before_any_nan = (a == a) | is_earlier; // NOLINT(misc-redundant-expression)
            const Condition first_nan = isnan(b) & before_any_nan;
            return by_number | first_nan;
        } else {
            return by_number;
        }
    }
};

template <class Identity, class Combine>
struct custom_operation : operation {
    Identity start;

    /// In the common type, so that an identity typed as 0 does not truncate doubles.
    template <class V>
    [[nodiscard]] auto identity() const {
        if constexpr (is_tuple<Identity>)
            return common_tuple(start, V{});
        else
            return static_cast<std::common_type_t<Identity, V>>(start);
    }
    ORIME_INLINE static auto combine(const auto& a, const auto& b) { return Combine{}(a, b); }

private:
    template <class... Is, class... Vs>
    static std::tuple<std::common_type_t<Is, Vs>...> common_tuple(const std::tuple<Is...>& values,
                                                                  const std::tuple<Vs...>& /*types*/) {
        return values;
    }
};

template <class V>
struct sum_of_structs {
    V operator()(const V& a, const V& b) const { return a + b; }
};

/// `V{}` would leave one of Eigen's matrices undefined.
template <class V>
V zero_of() {
    V zero{};
    std::memset(static_cast<void*>(&zero), 0, sizeof zero);
    return zero;
}

/// As for_each_number, but a double_float is one field, and f takes the field's type.
template <class T, class Function, class... Values>
ORIME_INLINE inline void for_each_field(const Function& f, Values&... values) {
    if constexpr (numeric<T>) {
        f(std::type_identity<T>{}, values...);
    } else if constexpr (fixed_array<T>) {
        [&]<std::size_t... K>(std::index_sequence<K...>) ORIME_INLINE {
            const auto item = [&](std::size_t k) ORIME_INLINE { for_each_field<item_of<T>>(f, values[k]...); };
            (item(K), ...);
        }(std::make_index_sequence<array_traits<T>::length>{});
    } else {
        [&]<std::size_t... K>(std::index_sequence<K...>) ORIME_INLINE {
            const auto field = [&]<std::size_t N>(std::index_sequence<N>)
                                   ORIME_INLINE { for_each_field<member_type<T, N>>(f, member<T, N>(values)...); };
            (field(std::index_sequence<K>{}), ...);
        }(members<T>{});
    }
}

/// One operation for all numbers of a record.
template <class Operation>
struct fieldwise_operation : operation {
    template <class V>
    using result =
        std::conditional_t<std::same_as<Operation, sum_operation> || std::same_as<Operation, product_operation>,
                           total_t<V>, V>;

    template <plain_record V>
    [[nodiscard]] result<V> identity() const {
        result<V> start{};
        for_each_field<result<V>>(
            []<class T>(std::type_identity<T>, T& to) { to = static_cast<T>(Operation{}.template identity<T>()); },
            start);
        return start;
    }
    template <class Record>
    ORIME_INLINE static auto lift(const Record& value, const auto& /*index*/) {
        if constexpr (std::same_as<result<plain<Record>>, plain<Record>>) {
            return value;
        } else {
            record_like<result<plain<Record>>, Record> wide{};
            for_each_number<result<plain<Record>>>([]<class Part>(Part, auto& to, const auto& from)
                                                       ORIME_INLINE { to = convert<typename Part::type>(from); },
                                                   wide, value);
            return wide;
        }
    }
    template <class Record>
    ORIME_INLINE static Record combine(const Record& a, const Record& b) {
        Record joined = a;
        for_each_field<plain<Record>>([]<class T>(std::type_identity<T>, auto& to, const auto& other)
                                          ORIME_INLINE { to = cast<T>(Operation::combine(to, other)); },
                                      joined, b);
        return joined;
    }
};

/// One operation for each member of a tuple.
template <class Positions, class... Operations>
struct each_operation;

template <std::size_t... K, class... Operations>
struct each_operation<std::index_sequence<K...>, Operations...> {
    std::tuple<Operations...> operations;

    template <class V>
    [[nodiscard]] auto identity() const {
        return std::make_tuple(std::get<K>(operations).template identity<std::tuple_element_t<K, V>>()...);
    }
    ORIME_INLINE static auto lift(const auto& values, const auto& index) {
        return std::make_tuple(Operations::lift(std::get<K>(values), index)...);
    }
    ORIME_INLINE static auto combine(const auto& a, const auto& b) {
        return std::make_tuple(Operations::combine(std::get<K>(a), std::get<K>(b))...);
    }
};

template <class T>
inline constexpr bool is_operation = std::derived_from<T, operation>;
template <class... Ts>
inline constexpr bool is_operation<std::tuple<Ts...>> = (is_operation<Ts> && ...);

/// A member of orime::op, or a tuple of them.
template <class T>
concept reduction_operation = is_operation<T>;

/// The operation that applies `given` to kernel values of type V.
template <class V, class Given>
auto operation_for(const Given& given) {
    if constexpr (is_tuple<Given>) {
        static_assert(
            requires { requires std::tuple_size<V>::value == std::tuple_size_v<Given>; },
            "a tuple of operations needs a kernel that returns a std::tuple of the same size");
        return [&]<std::size_t... K>(std::index_sequence<K...> positions) {
            const std::tuple each{operation_for<std::tuple_element_t<K, V>>(std::get<K>(given))...};
            return each_operation<decltype(positions), std::tuple_element_t<K, std::remove_const_t<decltype(each)>>...>{
                each};
        }(std::make_index_sequence<std::tuple_size_v<Given>>{});
    } else if constexpr (plain_record<V> && !requires { given.start; }) {
        static_assert(!std::derived_from<Given, locate_operation<true>> &&
                          !std::derived_from<Given, locate_operation<false>>,
                      "argmin and argmax need a number: return the field to compare");
        return fieldwise_operation<Given>{};
    } else if constexpr (std::is_class_v<V> && !numeric<V> && !is_tuple<V> && !requires { given.start; }) {
        static_assert(
            std::same_as<Given, sum_operation> && requires(const V& a) { a + a; },
            "to reduce this struct, give it an operator+ for a sum, list it with ORIME_RECORD, or pass an "
            "identity and a function that combines two");
        return custom_operation<V, sum_of_structs<V>>{{}, zero_of<V>()};
    } else if constexpr (!is_tuple<V> || requires { requires is_tuple<decltype(Given::start)>; }) {
        return given;
    } else {
        const auto repeat = [&](auto) { return given; };
        return operation_for<V>(std::apply([&](auto... each) { return std::make_tuple(repeat(each)...); }, V{}));
    }
}

} // namespace detail

/// \var indexed::value
/// The least or the greatest value.
/// \var indexed::index
/// The loop's index at that value or, with several extents, its position in the loop's order, counting from 0.

/// The operations of loop_builder::reduce(). An empty loop gives the operation's identity.
namespace op {

///@{
/// The sum or the product, with the identity 0 or 1. Integers and conditions are taken in 64 bits.
inline constexpr detail::sum_operation sum;
inline constexpr detail::product_operation product;
///@}

///@{
/// The least or the greatest value, which is NaN if any value is. The identity is the type's highest or lowest value,
/// and infinite for floating point.
inline constexpr detail::min_operation min;
inline constexpr detail::max_operation max;
///@}

///@{
/// The least or the greatest value and its index, as an orime::indexed. The first NaN wins, and ties go to the lowest
/// index. An empty loop gives the index `INT64_MAX`.
inline constexpr detail::locate_operation<true> argmin;
inline constexpr detail::locate_operation<false> argmax;
///@}

///@{
/// Whether all conditions hold, or any, as a `bool`. The identities are `true` and `false`.
inline constexpr detail::logical_and_operation logical_and;
inline constexpr detail::logical_or_operation logical_or;
///@}

///@{
/// A bitwise operation on integers. The identity is all ones for `bit_and`, and else 0.
inline constexpr detail::bit_and_operation bit_and;
inline constexpr detail::bit_or_operation bit_or;
inline constexpr detail::bit_xor_operation bit_xor;
///@}

} // namespace op
} // namespace orime
