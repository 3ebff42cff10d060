/// \file
/// A part of the user's memory in one or more dimensions, for a data clause or an update.
#pragma once

#include <orime/detail/structure.hpp>
#include <orime/range.hpp>
#include <orime/shape.hpp>

namespace orime {
namespace detail {

template <class T, int Rank>
struct section_of {
    shaped_range<T, Rank> whole;
    box part;
};

} // namespace detail

/// Names a rectangular part of shaped() memory for a data clause or an update, by one range() for each dimension.
///
/// Only those elements are copied, in one packed transfer. In a clause the device gets room for the whole array, so
/// kernels keep their indices, and the elements outside the section start as zeros.
/// \code
/// orime::data_region region(orime::copy(x));
/// orime::update_host(orime::section(orime::shaped(x, 32, 32), orime::range(0, 32), orime::range(0, 1))); // A column.
/// \endcode
/// \throws input_error if a range does not lie within its dimension.
template <class T, int Rank, std::same_as<detail::plain_range<false>>... Ranges>
    requires(sizeof...(Ranges) == Rank)
detail::section_of<T, Rank> section(const detail::shaped_range<T, Rank>& whole, const Ranges&... ranges) {
    detail::box part;
    std::size_t d = 0;
    for (const detail::plain_range<false>& along : {ranges...}) {
        detail::require_part("section", along.first, along.last, whole.shape.extents[d], d);
        part.origin[d] = along.first;
        part.extents[d++] = along.last - along.first;
    }
    return {whole, part};
}

/// Names a part of a one-dimensional range in the same way.
template <detail::lasting_host_range Range>
detail::section_of<detail::element_of<Range>, 1> section(Range&& whole, const detail::plain_range<false>& range) {
    return section(shaped(whole, detail::span_of(whole).size()), range);
}

} // namespace orime
