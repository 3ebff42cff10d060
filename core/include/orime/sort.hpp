/// \file
/// Stable sorts of arrays and of the user's own memory, by integer or floating-point keys.
#pragma once

#include <orime/detail/sequences.hpp>
#include <orime/error.hpp>

namespace orime {
namespace detail {

/// A GPU sorts tiles in gangs, and a CPU gives each thread a run of the keys. The result is the same.
enum class sort_method { by_device, in_gangs, in_runs };

/// Sorts keys of 32 or 64 bits in place. `values`, unless it is null, has a word for each key, which moves with it.
void radix_sort(const site& where, number_type type, const raw_row<void>& keys, const raw_row<std::uint32_t>* values,
                sort_method method = sort_method::by_device);
/// Sorts the keys in the same way, and returns the position that each had before.
array<std::uint32_t> sort_with_order(const site& where, number_type type, const raw_row<void>& keys);

/// A narrow integer, a bool or an enum is sorted as a wider integer.
template <class T>
using sort_key = decltype(+std::declval<arithmetic_t<T>>());

template <class Keys>
concept sortable_in_place = row_of<Keys, sort_key<item_in<Keys>>>;

template <class Items, class Key>
array<std::uint32_t> order_by(const site& where, Items& items, const Key& key, source_line source) {
    static_assert(number<result_for<Key, Items>>, "a key is an integer, an enum, a float or a double");
    using type = sort_key<result_for<Key, Items>>;
    array<type> keys = mapped<type>(where, "sort_keys", items, source, key);
    return sort_with_order(where, type_of<type>, raw_row_of<void>(keys));
}

} // namespace detail

/// Sorts items by the number that `key` returns for each, in ascending order. Items with equal keys keep their order,
/// so the result is the same on every device. The two zeros are equal, and NaN comes last.
///
/// `items` is an array or a subview() with one dimension, or a contiguous range. `key` is written as a kernel is: it is
/// traced if its parameter is `auto`. `where` is an orime::device or an orime::queue. The call waits for the device
/// once, so it cannot be recorded in a graph.
/// \code
/// orime::sort(x, [](auto value) { return orime::abs(value); });
/// \endcode
/// \throws input_error if there are 2^32 items or more.
template <detail::writable_sequence Items, detail::function_of_items<Items> Key>
void sort(Items&& items, const Key& key, const detail::site& where = {},
          detail::source_line source = detail::source_line()) {
    detail::gather(where, "sort", items, detail::order_by(where, items, key, source), items, source);
}

/// Sorts numbers in the same way.
template <detail::writable_sequence Keys>
    requires detail::number<detail::item_in<Keys>>
void sort(Keys&& keys, const detail::site& where = {}, detail::source_line source = detail::source_line()) {
    if constexpr (detail::sortable_in_place<Keys>)
        detail::radix_sort(where, detail::type_of<detail::item_in<Keys>>, detail::raw_row_of<void>(keys), nullptr);
    else
        orime::sort(keys, detail::same_item{}, where, source);
}

/// Sorts `keys` as sort() does, and moves each of `values`, which may be numbers or structs, with its key.
/// \throws input_error if the two differ in length or share memory, and otherwise as sort() does.
template <detail::writable_sequence Keys, detail::writable_sequence Values>
    requires detail::number<detail::item_in<Keys>>
void sort_by_key(Keys&& keys, Values&& values, const detail::site& where = {},
                 detail::source_line source = detail::source_line()) {
    using namespace detail;
    using value = item_in<Values>;
    require_same_length("sort_by_key", "keys", length_of(keys), "values", length_of(values));
    if constexpr (!sortable_in_place<Keys> || viewed_part<std::remove_cvref_t<Values>>) {
        const array<std::uint32_t> order = order_by(where, keys, same_item{}, source);
        gather(where, "sort", keys, order, keys, source);
        gather(where, "sort", values, order, values, source);
    } else {
        const raw_row<void> own = raw_row_of<void>(keys);
        const raw_row<std::uint32_t> words = raw_row_of<std::uint32_t>(values);
        if (share_memory(own.data, words.data))
            throw input_error("orime::sort_by_key: the keys and the values share memory");
        if constexpr (number<value> && sizeof(value) == sizeof(std::uint32_t))
            radix_sort(where, type_of<item_in<Keys>>, own, &words);
        else
            gather(where, "sort", values, sort_with_order(where, type_of<item_in<Keys>>, own), values, source);
    }
}

} // namespace orime
