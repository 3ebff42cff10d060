/// \file
/// Layout policies: where a device's memory holds each field of each element of an array.
#pragma once

#include <orime/detail/number.hpp>

#include <array>
#include <cstddef>
#include <utility>

namespace orime {

/// The sizes of one element in bytes, as a layout gets them. A number is an element with one field.
struct element_size {
    std::int64_t declared;  ///< Its `sizeof`.
    std::int64_t packed;    ///< Its size without padding.
    std::int64_t alignment; ///< The size of its widest field.
};

/// The size and the offsets of one number within an element, in bytes, as a layout gets them.
template <class Index>
struct field_place {
    std::int64_t size; ///< The number's size.
    Index declared;    ///< Its `offsetof`.
    Index packed;      ///< Its offset if the fields are packed, widest first.
};

/// A type with two static functions, which say where a device stores an array.
///
/// `bytes(extents, element)` returns the array's size. `offset(index, extents, element, field)` returns the byte at
/// which a field of an element starts. Devices run `offset`, so it is generic over the index type and follows the rules
/// of a kernel. Fields must be aligned, must not overlap, and must lie within `bytes`: Orime checks that when it first
/// meets a shape, and throws orime::input_error.
template <class Layout, int Rank>
concept layout = requires(const std::array<std::int64_t, std::size_t{Rank}>& extents, element_size element,
                          field_place<std::int64_t> field) {
    { Layout::bytes(extents, element) } -> std::convertible_to<std::int64_t>;
    { Layout::offset(extents, extents, element, field) } -> std::convertible_to<std::int64_t>;
};

namespace detail {

inline constexpr int max_array_rank = 6;

template <class Index, std::size_t Rank>
ORIME_INLINE inline Index count_of(const std::array<Index, Rank>& extents) {
    Index count = extents[0];
    for (std::size_t d = 1; d < Rank; ++d) count = count * extents[d];
    return count;
}

/// An element's position when the dimensions come in this order, slowest first.
template <class Index, std::size_t Rank, std::size_t Slowest, std::size_t... Others>
ORIME_INLINE inline Index position_of(const std::array<Index, Rank>& index, const std::array<Index, Rank>& extents,
                                      std::index_sequence<Slowest, Others...> /*order*/) {
    Index position = index[Slowest]; // NOLINT(performance-unnecessary-copy-initialization): so only at rank 1.
    ((position = position * extents[Others] + index[Others]), ...);
    return position;
}

/// The room for each field under soa: an odd multiple of 32, so that fields are aligned but fall in different sets
/// of a cache.
template <class Index>
ORIME_INLINE inline Index soa_capacity(const Index& count) {
    return (((count + 31) >> 5) | 1) << 5;
}

template <int... Dimensions>
inline constexpr bool is_permutation = ((Dimensions >= 0 && Dimensions < max_array_rank ? 1 << Dimensions : 0) | ... |
                                        0) == (1 << sizeof...(Dimensions)) - 1;

} // namespace detail

/// An array of structures, as C++ declares it. It suits loops that gather whole records.
struct aos {
    ///@{
    /// Implements orime::layout.
    template <std::size_t Rank>
    static std::int64_t bytes(const std::array<std::int64_t, Rank>& extents, element_size element) {
        return detail::count_of(extents) * element.declared;
    }
    template <class Index, std::size_t Rank>
    ORIME_INLINE static Index offset(const std::array<Index, Rank>& index, const std::array<Index, Rank>& extents,
                                     element_size element, const field_place<Index>& field) {
        return detail::position_of(index, extents, std::make_index_sequence<Rank>{}) * element.declared +
               field.declared;
    }
    ///@}
};

/// A structure of arrays: all of one field, then all of the next. It suits loops that stream over some fields.
struct soa {
    ///@{
    /// Implements orime::layout.
    template <std::size_t Rank>
    static std::int64_t bytes(const std::array<std::int64_t, Rank>& extents, element_size element) {
        return detail::soa_capacity(detail::count_of(extents)) * element.packed;
    }
    template <class Index, std::size_t Rank>
    ORIME_INLINE static Index offset(const std::array<Index, Rank>& index, const std::array<Index, Rank>& extents,
                                     element_size /*element*/, const field_place<Index>& field) {
        return field.packed * detail::soa_capacity(detail::count_of(extents)) +
               detail::position_of(index, extents, std::make_index_sequence<Rank>{}) * field.size;
    }
    ///@}
};

/// An array of blocks of N elements, each of which is a structure of arrays.
template <int N>
    requires(N > 0)
struct aosoa {
    ///@{
    /// Implements orime::layout.
    template <std::size_t Rank>
    static std::int64_t bytes(const std::array<std::int64_t, Rank>& extents, element_size element) {
        return (detail::count_of(extents) + N - 1) / N * block_bytes(element);
    }
    template <class Index, std::size_t Rank>
    ORIME_INLINE static Index offset(const std::array<Index, Rank>& index, const std::array<Index, Rank>& extents,
                                     element_size element, const field_place<Index>& field) {
        const Index position = detail::position_of(index, extents, std::make_index_sequence<Rank>{});
        // A signed division costs several instructions even by a power of two.
        constexpr bool shifts = std::has_single_bit(unsigned{N});
        const Index block = shifts ? position >> std::countr_zero(unsigned{N}) : position / N;
        const Index lane = shifts ? position & (N - 1) : position % N;
        return block * block_bytes(element) + lane * field.size + field.packed * N;
    }
    ///@}

private:
    ORIME_INLINE static std::int64_t block_bytes(element_size element) {
        return (N * element.packed + element.alignment - 1) / element.alignment * element.alignment;
    }
};

/// An array of structures with its dimensions in another order, slowest first. `order<1, 2, 3, 0>` stores
/// `a(4, ni, nj, nk)` as if it were `a(ni, nj, nk, 4)`, and kernels index it as before.
template <int... Dimensions>
struct order {
    static_assert(detail::is_permutation<Dimensions...>, "orime::order names each dimension once, counting from 0");
    /// The number of dimensions.
    static constexpr std::size_t rank = sizeof...(Dimensions);

    ///@{
    /// Implements orime::layout.
    static std::int64_t bytes(const std::array<std::int64_t, rank>& extents, element_size element) {
        return aos::bytes(extents, element);
    }
    template <class Index>
    ORIME_INLINE static Index offset(const std::array<Index, rank>& index, const std::array<Index, rank>& extents,
                                     element_size element, const field_place<Index>& field) {
        return detail::position_of(index, extents, std::index_sequence<std::size_t{Dimensions}...>{}) *
                   element.declared +
               field.declared;
    }
    ///@}
};

/// The default layout policy, which chooses for each device from the kernels' access patterns. No timing is involved,
/// and no result depends on the choice. layout_of() reports it.
struct automatic {};

/// A layout policy that is `OnCpu` on CPUs and `OnGpu` on GPUs, such as `per_device<aos, soa>`.
template <class OnCpu, class OnGpu>
struct per_device {};

namespace detail {

template <class Policy, bool Gpu>
struct policy_on {
    using type = Policy;
};
template <class OnCpu, class OnGpu, bool Gpu>
struct policy_on<per_device<OnCpu, OnGpu>, Gpu> : policy_on<std::conditional_t<Gpu, OnGpu, OnCpu>, Gpu> {};

template <class Policy>
using on_cpu = typename policy_on<Policy, false>::type;
template <class Policy>
using on_gpu = typename policy_on<Policy, true>::type;

template <class Layout, int Rank>
concept layout_or_automatic = std::same_as<Layout, automatic> || layout<Layout, Rank>;

/// What an array or a data clause takes.
template <class Policy, int Rank>
concept layout_policy = layout_or_automatic<on_cpu<Policy>, Rank> && layout_or_automatic<on_gpu<Policy>, Rank>;

} // namespace detail
} // namespace orime
