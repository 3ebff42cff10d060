// Computes the addresses of a structured array's fields, natively and while tracing. T is const for a read-only array.
#pragma once

#include <orime/detail/loop_request.hpp>
#include <orime/detail/record_swap.hpp>
#include <orime/detail/structure.hpp>
#include <orime/detail/views.hpp>

namespace orime::detail {

inline kernel_arg to_arg(const arrangement& layout) {
    kernel_arg packed{const_cast<layout_code*>(layout.code), std::uint64_t{layout.split} << 56};
    std::memcpy(&packed.bits, layout.order.data(), layout.order.size());
    return packed;
}

inline arrangement to_arrangement(const kernel_arg& packed) {
    arrangement layout{.code = static_cast<const layout_code*>(packed.buffer), .split = packed.bits >> 56 != 0};
    std::memcpy(layout.order.data(), &packed.bits, layout.order.size());
    return layout;
}

template <int Rank>
using native_index = std::array<std::int64_t, std::size_t{Rank}>;

/// Computes offsets for a layout that is known at compile time.
template <class Layout, int Rank>
struct known_offsets {
    native_index<Rank> extents;

    ORIME_INLINE known_offsets(const kernel_arg& /*layout*/, const native_index<Rank>& whole, element_size)
        : extents(whole) {}
    ORIME_INLINE std::int64_t operator()(const native_index<Rank>& index, element_size element,
                                         field_place<std::int64_t> field) const {
        return Layout::offset(index, extents, element, field);
    }
};

/// Computes offsets for any strided layout. It multiplies by 0 or 1 in place of branching, which hoists out of loops.
template <int Rank>
class strided_offsets {
public:
    ORIME_INLINE strided_offsets(const kernel_arg& packed, const native_index<Rank>& extents, element_size element) {
        const arrangement layout = to_arrangement(packed);
        std::int64_t count = 1;
        for (std::size_t d = Rank; d-- > 0; count *= extents[layout.order[d]]) strides_[layout.order[d]] = count;
        split_ = layout.split ? 1 : 0;
        capacity_ = split_ * soa_capacity(count);
        element_bytes_ = (1 - split_) * element.declared;
    }
    ORIME_INLINE std::int64_t operator()(const native_index<Rank>& index, element_size,
                                         field_place<std::int64_t> field) const {
        std::int64_t position = 0;
        for (std::size_t d = 0; d < Rank; ++d) position += index[d] * strides_[d];
        return position * (element_bytes_ + split_ * field.size) +
               (field.packed * capacity_ + field.declared * (1 - split_));
    }

private:
    native_index<Rank> strides_;
    std::int64_t split_;
    std::int64_t capacity_;
    std::int64_t element_bytes_;
};

/// Computes offsets for any layout, at the cost of an indirect call for each access.
template <int Rank>
class indirect_offsets {
public:
    ORIME_INLINE indirect_offsets(const kernel_arg& packed, const native_index<Rank>& extents, element_size element)
        : code_(to_arrangement(packed).code), extents_(extents), strided_(packed, extents, element) {}
    ORIME_INLINE std::int64_t operator()(const native_index<Rank>& index, element_size element,
                                         field_place<std::int64_t> field) const {
        return code_ == nullptr ? strided_(index, element, field) : call(*code_, index, extents_, element, field);
    }

private:
    /// It is marked pure, so that the compiler drops the calls for fields that the kernel does not use.
    [[gnu::pure, gnu::noinline]] static std::int64_t call(const layout_code& code, native_index<Rank> index,
                                                          native_index<Rank> extents, element_size element,
                                                          field_place<std::int64_t> field) noexcept {
        std::int64_t offset = 0;
        code.offsets(index.data(), extents.data(), element, field, 1, &offset);
        return offset;
    }

    const layout_code* code_;
    native_index<Rank> extents_;
    strided_offsets<Rank> strided_;
};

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
