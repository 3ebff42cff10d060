// Type-erased descriptions of element types, layouts and arrays, for the compiled runtime.
#pragma once

#include <orime/detail/numeric.hpp>
#include <orime/detail/offsets.hpp>
#include <orime/detail/value.hpp>
#include <orime/record.hpp>

#include <string>
#include <vector>

namespace orime::detail {

struct field_type {
    number_type type;
    field_place<std::int64_t> place;
    std::size_t column_length; ///< How many fields a subscript can reach from the first of this field's column.
};

struct element_type {
    element_size size;
    bool is_record;
    std::vector<field_type> fields;
    std::int64_t declared_alignment = 1; ///< An element's alignment in aos: that of its type, up to max_load_bytes.
};

/// The most bytes that one instruction of a GPU loads.
inline constexpr std::size_t max_load_bytes = 16;

/// `automatic` keeps these types in aos on a GPU, where one vector load fetches an element.
template <class T>
inline constexpr bool is_short_vector = false;

template <class Root, class T, std::size_t Column>
void list_fields(std::vector<field_type>& fields, std::int64_t ordinal, std::size_t offset) {
    if constexpr (fixed_array<T>) {
        constexpr std::size_t length = array_traits<T>::length;
        for (std::size_t k = 0; k < length; ++k)
            list_fields<Root, item_of<T>, Column>(fields, ordinal * std::int64_t{length} + static_cast<std::int64_t>(k),
                                                  offset + k * sizeof(item_of<T>));
    } else if constexpr (any_record<T>) {
        [&]<std::size_t... K>(std::index_sequence<K...>) {
            (list_fields<Root, member_type<T, K>, Column + columns_before<T, K>>(fields, ordinal,
                                                                                 offset + member_offsets<T>[K]),
             ...);
        }(members<T>{});
    } else {
        constexpr column own = columns_of<Root>[Column];
        fields[static_cast<std::size_t>(own.first_field + ordinal)] = {
            own.type, {own.size, static_cast<std::int64_t>(offset), own.packed + ordinal * own.size}, own.count};
    }
}

/// The description is never destroyed, because an array with static lifetime may outlive any other object.
template <element T>
const element_type* element_type_of() {
    static_assert(has_offsets<T>, "a record of numbers must be trivially copyable and have standard layout");
    static_assert(field_count<T> <= max_fields, "an array's element can hold at most 512 numbers");
    static const element_type* const type = [] {
        auto* made = new element_type{size_of_element<T>, any_record<T>, std::vector<field_type>(field_count<T>),
                                      alignof(T) < max_load_bytes ? alignof(T) : max_load_bytes};
        list_fields<T, T, 0>(made->fields, 0, 0);
        return made;
    }();
    return type;
}

/// Only an ordinary kernel can use a struct that ORIME_RECORD has not listed, and it stays in its declared layout.
template <class T>
concept unlisted_struct = std::is_class_v<T> && !any_record<T> && std::is_trivially_destructible_v<T> &&
                          !std::is_polymorphic_v<T> && !is_device_object<T>;

/// Describes a struct as a run of words, since nothing else is known of it.
const element_type* opaque_element(std::size_t bytes, std::size_t alignment);

template <unlisted_struct T>
const element_type* element_type_of() {
    static const element_type* const type = opaque_element(sizeof(T), alignof(T));
    return type;
}

/// An array descriptor: the element type, the extents and the layout policies of an array or of the user's memory.
struct structure {
    const element_type* element;
    int rank;
    std::array<std::int64_t, max_array_rank> extents;
    arrangement on_cpu = {};
    arrangement on_gpu = {};
};

/// A range of indices in each dimension.
struct box {
    std::array<std::int64_t, max_array_rank> origin = {};
    std::array<std::int64_t, max_array_rank> extents = {};
};

template <class Layout>
inline constexpr int block_of = 0;
template <int N>
inline constexpr int block_of<aosoa<N>> = N;

template <class Layout, class Dimensions>
struct erased_layout;

template <class Layout, std::size_t... D>
struct erased_layout<Layout, std::index_sequence<D...>> {
    static std::int64_t bytes(const std::int64_t* extents, element_size element) {
        return Layout::bytes(std::array{extents[D]...}, element);
    }
    static void offsets(const std::int64_t* first, const std::int64_t* given_extents, element_size element,
                        field_place<std::int64_t> field, std::int64_t count, std::int64_t* out) {
        const std::array extents{given_extents[D]...};
        std::array index{first[D]...};
        for (std::int64_t k = 0; k < count; ++k, ++index.back())
            out[k] = Layout::offset(index, extents, element, field);
    }
    static value_id trace(const value_id* index, const value_id* extents, element_size element,
                          field_place<value_id> field) {
        using value = kernel_value<std::int64_t>;
        using values = std::array<value, sizeof...(D)>;
        const auto named = [](value_id id) { return value(defined_by{id}); };
        return id_as<std::int64_t>(
            Layout::offset(values{named(index[D])...}, values{named(extents[D])...}, element,
                           field_place<value>{field.size, named(field.declared), named(field.packed)}));
    }

    static constexpr layout_code code{block_of<Layout>, bytes, offsets, trace};
};

template <int... Dimensions>
constexpr arrangement in_order(order<Dimensions...> /*layout*/) {
    arrangement result;
    std::size_t next = 0;
    ((result.order[next++] = Dimensions), ...);
    return result;
}
template <class Layout>
inline constexpr bool is_order = false;
template <int... Dimensions>
inline constexpr bool is_order<order<Dimensions...>> = true;

template <class Layout, class T, int Rank>
constexpr arrangement arrangement_of() {
    if constexpr (std::same_as<Layout, automatic>)
        return {.is_automatic = true};
    else if constexpr (std::same_as<Layout, aos>)
        return {};
    else if constexpr (std::same_as<Layout, soa>)
        return {.split = any_record<T>};
    else if constexpr (is_order<Layout>)
        return in_order(Layout{});
    else
        return {&erased_layout<Layout, std::make_index_sequence<std::size_t{Rank}>>::code};
}

/// A structured array has records or several dimensions, so its layout matters. Any other is always stored as it is.
template <class T, int Rank>
concept has_structure = Rank > 1 || any_record<std::remove_const_t<T>>;

/// A row of double_float is always aos, so that its long kernels are compiled for one layout and not four.
template <class T, int Rank, class Policy>
using policy_for = std::conditional_t<Rank == 1 && numeric<std::remove_const_t<T>>, aos, Policy>;

template <class T, class Given, std::size_t Rank, class Policy = policy_for<T, int{Rank}, Given>>
structure structure_of(const std::array<std::int64_t, Rank>& extents) {
    static_assert(Rank <= max_array_rank, "an array has at most 6 dimensions");
    structure result{element_type_of<T>(), int{Rank}, {}};
    for (std::size_t d = 0; d < Rank; ++d) result.extents[d] = extents[d];
    if constexpr (unlisted_struct<T>) {
        static_assert(std::same_as<Given, automatic> || std::same_as<Given, aos>,
                      "only a struct that ORIME_RECORD has listed can have another layout than its own");
    } else if constexpr (has_structure<T, int{Rank}>) {
        result.on_cpu = arrangement_of<on_cpu<Policy>, T, int{Rank}>();
        if constexpr (!is_short_vector<T> || !std::same_as<on_gpu<Policy>, automatic>)
            result.on_gpu = arrangement_of<on_gpu<Policy>, T, int{Rank}>();
    }
    return result;
}

/// Any class satisfies this, so that require_element can say what is wrong with it.
template <class T>
concept array_element = number<T> || std::is_class_v<T>;

/// Gives a readable compile error for a type that cannot be an array's element.
template <class T>
constexpr bool require_element() {
    static_assert(number<T> || any_record<T> || unlisted_struct<T>,
                  "elements must be bool, integers, float, double, or a struct of those");
    static_assert(!any_record<T> || plain_record<T>,
                  "a record that holds ranges, arrays, references or const fields cannot be an element");
    return element<T> || unlisted_struct<T>;
}

/// The same for an element that a traced kernel uses.
template <class T>
constexpr bool require_traced_element() {
    static_assert(!unlisted_struct<T>, "a kernel with auto parameters needs a struct that ORIME_RECORD has listed");
    return element<T>;
}

} // namespace orime::detail
