// Computes the addresses of a structured array's fields, natively and while tracing. T is const for a read-only array.
#pragma once

#include <orime/detail/loop_request.hpp>
#include <orime/detail/record_swap.hpp>
#include <orime/detail/structure.hpp>
#include <orime/detail/views.hpp>

namespace orime::detail {

template <class Offsets>
inline constexpr std::int64_t block_in = 1;
template <int N>
    requires(std::has_single_bit(unsigned{N}))
inline constexpr std::int64_t block_in<known_offsets<aosoa<N>, 1>> = N;

template <class T, int Rank, class Offsets>
struct native_structure {
    using index = std::int64_t;
    using root = std::remove_const_t<T>;

    struct element_at {
        static constexpr bool is_traced = false;
        std::byte* data;
        Offsets offsets;
        native_index<Rank> where;

        template <class Number, std::size_t Column>
        [[nodiscard]] ORIME_INLINE const_like<T, Number>& number(const cursor<index>& inside) const {
            constexpr column own = columns_of<root>[Column];
            const field_place<index> field{own.size, inside.offset, own.packed + inside.ordinal * own.size};
            return *static_cast<Number*>(static_cast<void*>(data + offsets(where, size_of_element<root>, field)));
        }
    };

    std::byte* data;
    index first;
    Offsets offsets;

    static constexpr index orime_strip = block_in<Offsets>;
    /// Returns the same elements with offsets counted from the start of an aosoa block. The array must be whole.
    [[nodiscard]] ORIME_INLINE native_structure counted_from(index origin) const {
        return {data + offsets({origin}, size_of_element<root>, {0, 0, 0}), -origin, offsets};
    }

    [[nodiscard]] ORIME_INLINE decltype(auto) at(native_index<Rank> where) const {
        where[0] += first;
        return refer<root, 0>(element_at{data, offsets, where}, cursor<index>{0, 0});
    }
};

/// A trace names indices and fields, not addresses. Lowering applies the layout, so one trace serves every layout.
template <class T, int Rank>
struct traced_structure {
    using index = kernel_value<std::int64_t>;
    using root = std::remove_const_t<T>;

    struct element_at {
        static constexpr bool is_traced = true;
        int array;
        value_id where;
        value_id copied = no_value; ///< In a copy of a record, this is its trace::copy_point.

        template <class Number, std::size_t Column, class Index>
        [[nodiscard]] const_like<T, kernel_value<Number>>& number(const cursor<Index>& inside) const {
            constexpr std::int64_t first = columns_of<root>[Column].first_field;
            if constexpr (traced<Index>)
                return traced_reference<Number>(
                    trace::field(array, where, first, inside.ordinal.id(), inside.offset.id()), copied);
            else
                return traced_reference<Number>(trace::field(array, where, first + inside.ordinal), copied);
        }
    };

    int array;

    [[nodiscard]] decltype(auto) at(const std::array<index, std::size_t{Rank}>& indices) const {
        value_id where = no_value;
        for (const index& next : indices) where = trace::subscript(array, where, next.id());
        return refer<root, 0>(element_at{array, where}, cursor<std::int64_t>{0, 0});
    }
};

} // namespace orime::detail
