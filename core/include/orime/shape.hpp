/// \file
/// Dimensions for arrays and for the user's own memory.
#pragma once

#include <orime/detail/container.hpp>
#include <orime/detail/number.hpp>
#include <orime/detail/storage_access.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace orime {
namespace detail {

template <class Range>
concept contiguous_range = requires(Range& range) { std::span(range); };

/// Eigen's vectors have no iterators that C++20 knows to be contiguous, but say so themselves.
template <class Range>
concept dense_eigen_vector = !contiguous_range<Range> && requires(Range& range) {
    requires bool { Range::IsVectorAtCompileTime }
    &&Range::InnerStrideAtCompileTime == 1;
    std::span(range.data(), std::size_t{});
};

template <class Range>
concept host_range = contiguous_range<Range> || dense_eigen_vector<std::remove_reference_t<Range>>;

template <host_range Range>
auto span_of(Range& range) {
    if constexpr (contiguous_range<Range>)
        return std::span(range);
    else
        return std::span(range.data(), static_cast<std::size_t>(range.size()));
}

/// Host memory that is still there after the expression that names it.
template <class Range>
concept lasting_host_range =
    host_range<Range> && (std::is_lvalue_reference_v<Range> || std::ranges::borrowed_range<Range>);

template <host_range Range>
using element_of = typename decltype(span_of(std::declval<Range&>()))::element_type;

template <int Rank>
struct shape_of {
    std::array<std::int64_t, static_cast<std::size_t>(Rank)> extents;

    /// Returns an element's position in row-major order.
    template <integer... Indices>
    [[nodiscard]] std::size_t position_of(Indices... indices) const {
        std::int64_t position = 0;
        std::size_t dimension = 0;
        ((position = position * extents[dimension++] + static_cast<std::int64_t>(indices)), ...);
        return static_cast<std::size_t>(position);
    }

    friend bool operator==(const shape_of&, const shape_of&) = default;
};

template <class T, int Rank>
struct shaped_range {
    std::span<T> elements;
    shape_of<Rank> shape;
    container_ref container = {};

    template <integer... Indices>
        requires(sizeof...(Indices) == Rank)
    T& operator()(Indices... indices) const {
        return elements[shape.position_of(indices...)];
    }
    [[nodiscard]] std::int64_t extent(int dimension) const {
        return dimension >= 0 && dimension < Rank ? shape.extents[static_cast<std::size_t>(dimension)] : 1;
    }
};

} // namespace detail

/// Gives the extents of an orime::array or an mpi::grid. The last dimension varies fastest.
template <detail::integer... Extents>
    requires(sizeof...(Extents) > 0)
detail::shape_of<sizeof...(Extents)> shape(Extents... extents) {
    return {{static_cast<std::int64_t>(extents)...}};
}

/// Views a contiguous range as an array with these extents, which a kernel indexes as `m(i, j, ...)`. The last index
/// varies fastest, and nothing is copied.
/// \code
/// orime::loop(32, 32).with(orime::shaped(x, 32, 32)).run([](auto i, auto j, auto m) { m(i, j) = i - j; });
/// \endcode
/// \throws input_error if an extent is negative, or if the product of the extents is not the range's size.
template <detail::lasting_host_range Range, detail::integer... Extents>
detail::shaped_range<detail::element_of<Range>, sizeof...(Extents)> shaped(Range&& range, Extents... extents) {
    const auto dimensions = shape(extents...);
    detail::require_shape(dimensions.extents, detail::span_of(range).size());
    return {detail::span_of(range), dimensions, detail::container_of(range)};
}

} // namespace orime
