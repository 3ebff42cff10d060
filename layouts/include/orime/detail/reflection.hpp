// Compile-time reflection of the structs that ORIME_RECORD lists: their members, columns and sizes.
#pragma once

#include <orime/detail/hana.hpp>
#include <orime/layout.hpp>

#include <span>
#include <tuple>

/// Lets argument-dependent lookup find an ORIME_RECORD at global scope for a struct in a namespace.
struct orime_global_scope {};

namespace orime::detail {

/// What ORIME_RECORD generates. Rebind makes a struct with the record's field names and other field types. Offsets is
/// never called for a record of ranges.
template <bool IsTemplate, class Accessors, class Rebind, class Offsets>
struct description {
    static constexpr bool is_template = IsTemplate;
    using accessors = Accessors;
    using rebind = Rebind;
    using offsets = Offsets;
};

template <bool IsTemplate, class Accessors, class Rebind, class Offsets>
constexpr description<IsTemplate, Accessors, Rebind, Offsets> make_description(Accessors, Rebind, Offsets) {
    return {};
}

template <class T>
using description_of = decltype(orime_describe(std::type_identity<T>{}, orime_global_scope{}));

template <class T>
concept any_record = std::is_class_v<T> && requires { typename description_of<T>; };

} // namespace orime::detail

/// Every record is a Boost.Hana Struct.
template <class T>
struct boost::hana::accessors_impl<T, boost::hana::when<orime::detail::any_record<T>>> {
    static constexpr auto apply() { return typename orime::detail::description_of<T>::accessors{}(); }
};

namespace orime::detail {

template <any_record T>
using members = std::make_index_sequence<decltype(boost::hana::length(boost::hana::accessors<T>()))::value>;

/// Returns member K of a T, or of any rebound_record of T.
template <any_record T, std::size_t K, class Value>
ORIME_INLINE inline decltype(auto) member(Value&& value) {
    using accessor = decltype(boost::hana::second(boost::hana::at_c<K>(boost::hana::accessors<T>())));
    return std::remove_cvref_t<accessor>{}(std::forward<Value>(value));
}

template <any_record T, std::size_t K>
using member_type = std::remove_cvref_t<decltype(member<T, K>(std::declval<T&>()))>;

template <any_record T>
inline constexpr auto member_offsets = typename description_of<T>::offsets{}(std::type_identity<T>{});

template <class... Types>
struct type_list {
    static constexpr std::size_t size = sizeof...(Types);
    template <std::size_t K>
    using at = std::tuple_element_t<K, std::tuple<Types...>>;
};

/// A struct with T's field names and these types.
template <any_record T, class... Types>
using rebound_record = typename decltype(typename description_of<T>::rebind{}(type_list<Types...>{}))::type;

template <class T>
struct array_traits {};
template <class T, std::size_t N>
struct array_traits<T[N]> {
    using item = T;
    static constexpr std::size_t length = N;
};
template <class T, std::size_t N>
    requires(N > 0)
struct array_traits<std::array<T, N>> : array_traits<T[N]> {};

template <class T>
concept fixed_array = requires { array_traits<T>::length; };
template <fixed_array T>
using item_of = typename array_traits<T>::item;

template <class T>
constexpr bool holds_only_numbers() {
    if constexpr (fixed_array<T>)
        return holds_only_numbers<item_of<T>>();
    else if constexpr (any_record<T>)
        return []<std::size_t... K>(std::index_sequence<K...>) {
            return (holds_only_numbers<member_type<T, K>>() && ...);
        }(members<T>{}) &&
               std::is_copy_assignable_v<T>;
    else
        return number<T>;
}

/// A record that holds only numbers, and so can be a value or an array's element.
template <class T>
concept plain_record = any_record<T> && holds_only_numbers<T>();

/// A record that holds ranges. Loops and clauses treat it as the list of its members.
template <class T>
concept bundle = any_record<std::remove_cvref_t<T>> && !plain_record<std::remove_cvref_t<T>>;

template <class T>
concept element = number<T> || plain_record<T>;

/// A numeric member of a record. In a fixed array, the numbers that differ only in their subscripts form one column.
struct column {
    number_type type;
    std::int64_t size;
    std::int64_t count;
    std::int64_t first_field = 0; ///< Fields are numbered column by column.
    std::int64_t packed = 0;
};

template <class T>
constexpr std::size_t count_columns() {
    if constexpr (fixed_array<T>)
        return count_columns<item_of<T>>();
    else if constexpr (any_record<T>)
        return []<std::size_t... K>(std::index_sequence<K...>) {
            return (count_columns<member_type<T, K>>() + ...);
        }(members<T>{});
    else
        return 1;
}

template <any_record T, std::size_t Member>
inline constexpr std::size_t columns_before = []<std::size_t... K>(std::index_sequence<K...>) {
    return (count_columns<member_type<T, K>>() + ... + 0);
}(std::make_index_sequence<Member>{});

template <class T>
constexpr void list_columns(column* next, std::int64_t count) {
    if constexpr (fixed_array<T>)
        list_columns<item_of<T>>(next, count * std::int64_t{array_traits<T>::length});
    else if constexpr (any_record<T>)
        [&]<std::size_t... K>(std::index_sequence<K...>) {
            (list_columns<member_type<T, K>>(next + columns_before<T, K>, count), ...);
        }(members<T>{});
    else
        *next = {type_of<T>, sizeof(T), count};
}

template <element T>
inline constexpr auto columns_of = [] {
    std::array<column, count_columns<T>()> all{};
    list_columns<T>(all.data(), 1);
    std::int64_t fields = 0;
    for (column& next : all) next.first_field = std::exchange(fields, fields + next.count);
    std::int64_t bytes = 0;
    for (std::int64_t size = 8; size > 0; size /= 2)
        for (column& next : all)
            if (next.size == size) next.packed = std::exchange(bytes, bytes + size * next.count);
    return all;
}();

inline constexpr std::size_t max_fields = 512;

template <element T>
inline constexpr auto field_count =
    static_cast<std::size_t>(columns_of<T>.back().first_field + columns_of<T>.back().count);

template <element T>
inline constexpr element_size size_of_element = [] {
    element_size size{sizeof(T), 0, 1};
    for (const column& next : columns_of<T>) {
        size.packed += next.size * next.count;
        size.alignment = next.size > size.alignment ? next.size : size.alignment;
    }
    return size;
}();

} // namespace orime::detail
