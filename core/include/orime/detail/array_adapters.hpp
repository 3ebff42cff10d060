// The adapters that turn arrays and the user's own memory into operands, and back into views. Both use the same
// adapter, and so the same compiled kernel, unless an array's type fixes its layout.
#pragma once

#include <orime/detail/addressing.hpp>
#include <orime/shape.hpp>

namespace orime {

template <detail::array_element T, class Layout = automatic, int Rank = 1>
class array;

template <class T>
    requires detail::element<std::remove_const_t<T>>
class device_span;

namespace detail {

template <class T, class Layout, int Rank>
inline constexpr bool is_device_object<array<T, Layout, Rank>> = true;
template <class T, int Rank>
inline constexpr bool is_device_object<shaped_range<T, Rank>> = true;
template <class T>
inline constexpr bool is_device_object<device_span<T>> = true;

/// Names contiguous memory of any owner, whose bytes a kernel sees as numbers of type T.
template <class T>
struct raw_row {
    operand data;
    std::int64_t count = 0;

    [[nodiscard]] std::int64_t size() const { return count; }
    template <class Other>
    [[nodiscard]] raw_row<Other> as() const {
        return {data, count};
    }
};

inline kernel_value<std::int64_t> traced_extent(std::size_t /*dimension*/ = 0) {
    return kernel_value<std::int64_t>(defined_by{trace::parameter(parameter_kind::number, number_type::i64)});
}

/// An array's operands are its data, then Spare ones for the runtime to fill, then its extents.
template <class T, int Rank, std::size_t Spare>
struct array_operands {
    static_assert(require_element<std::remove_const_t<T>>());
    static constexpr std::size_t width = 1 + Spare + std::size_t{Rank};

    template <class Layout>
    static void describe(operand* own, const array<std::remove_const_t<T>, Layout, Rank>& source) {
        own->owner = access::storage_of(source);
        for (int d = 0; d < Rank; ++d) own[first_extent + d].bits = to_bits(source.extent(d));
    }
    static void describe(operand* own, const shaped_range<T, Rank>& source) {
        own->bits = source.elements.size_bytes();
        own->host = const_cast<std::remove_const_t<T>*>(source.elements.data());
        own->container = source.container;
        own += first_extent;
        for (const std::int64_t extent : source.shape.extents) own++->bits = to_bits(extent);
    }
    template <std::same_as<T> Element>
    static void describe(operand* own, const device_span<Element>& source) {
        *own = access::operand_of(source);
        own[first_extent].bits = to_bits(source.size());
    }
    static void describe(operand* own, const raw_row<T>& source) {
        *own = source.data;
        own[first_extent].bits = to_bits(source.count);
    }
    template <host_range Range>
    static void describe(operand* own, Range& source) {
        const std::span<T> elements = span_of(source);
        describe(own, shaped_range<T, Rank>{elements, shape(elements.size()), container_of(source)});
    }

private:
    static constexpr int first_extent = 1 + int{Spare};
};

template <class T>
struct row_adapter : array_operands<T, 1, 0> {
    static auto traced() {
        static_assert(require_traced_element<std::remove_const_t<T>>());
        return view<T, 1, traced_row<T>>{{trace::array_parameter(type_of<std::remove_const_t<T>>)}, traced_extent()};
    }
    ORIME_INLINE static auto native(const kernel_arg* args) {
        return view<T, 1, native_row<T>>({address<T>(args[0])}, from_bits<std::int64_t>(args[1].bits));
    }
};

template <class Offsets>
struct layout_in {
    using type = automatic;
};
template <class Layout, int Rank>
struct layout_in<known_offsets<Layout, Rank>> {
    using type = Layout;
};

/// Offsets is void for a layout that is chosen at run time. with_addressing then supplies it.
template <class T, int Rank, class Offsets, class Dimensions = std::make_index_sequence<std::size_t{Rank}>>
struct structured_adapter;

template <class T, int Rank, class Offsets, std::size_t... D>
struct structured_adapter<T, Rank, Offsets, std::index_sequence<D...>>
    : array_operands<T, Rank, structured_operands::extents - 1> {
    using root = std::remove_const_t<T>;

    static auto traced() {
        static_assert(require_traced_element<root>());
        constexpr arrangement layout = arrangement_of<typename layout_in<Offsets>::type, root, Rank>();
        const int array = trace::structured_parameter(element_type_of<root>(), Rank, layout);
        return view<T, Rank, traced_structure<T, Rank>>{{array}, traced_extent(D)...};
    }
    ORIME_INLINE static auto native(const kernel_arg* args) {
        using at = structured_operands;
        using offsets = std::conditional_t<std::is_void_v<Offsets>, known_offsets<aos, Rank>, Offsets>;
        const auto number = [args](std::size_t k) ORIME_INLINE { return from_bits<std::int64_t>(args[k].bits); };
        const native_index<Rank> whole{number(D == 0 ? at::whole_extent : at::extents + D)...};
        return view<T, Rank, native_structure<T, Rank, offsets>>(
            {address<std::byte>(args[at::data]), number(at::first),
             offsets(args[at::layout], whole, size_of_element<root>)},
            number(at::extents + D)...);
    }
};

template <class T, int Rank, class Given = automatic, class Policy = policy_for<T, Rank, Given>>
using array_adapter =
    std::conditional_t<has_structure<T, Rank>,
                       structured_adapter<T, Rank,
                                          std::conditional_t<std::same_as<on_cpu<Policy>, automatic>, void,
                                                             known_offsets<on_cpu<Policy>, Rank>>>,
                       row_adapter<T>>;

/// Maps an adapter to the one that the native code uses for a given kind of addressing.
template <addressing Kind, class Adapter>
struct addressed {
    using type = Adapter;
};
// Dimensions is deduced, because clang 14 and 15 do not match its default.
template <class T, int Rank, class Dimensions>
    requires any_record<std::remove_const_t<T>>
struct addressed<addressing::split, structured_adapter<T, Rank, void, Dimensions>> {
    using type = structured_adapter<T, Rank, known_offsets<soa, Rank>>;
};
template <class T, int Rank, class Dimensions>
struct addressed<addressing::strided, structured_adapter<T, Rank, void, Dimensions>> {
    using type = structured_adapter<T, Rank, strided_offsets<Rank>>;
};
template <class T, int Rank, class Dimensions>
struct addressed<addressing::indirect, structured_adapter<T, Rank, void, Dimensions>> {
    using type = structured_adapter<T, Rank, indirect_offsets<Rank>>;
};

template <addressing Kind, class Adapter>
using with_addressing = typename addressed<Kind, Adapter>::type;

} // namespace detail
} // namespace orime
