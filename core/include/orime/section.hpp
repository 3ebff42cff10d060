// A part of the user's memory in one or more dimensions, for a data clause or an update.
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

/// One orime::range for each dimension. Only these elements are copied, and kernels keep the indices of the whole.
template <class T, int Rank, std::same_as<detail::plain_range<false>>... Ranges>
    requires(sizeof...(Ranges) == Rank)
detail::section_of<T, Rank> section(const detail::shaped_range<T, Rank>& whole, const Ranges&... ranges) {
    detail::box part;
    std::size_t d = 0;
    for (const detail::plain_range<false>& along : {ranges...}) {
        detail::require_section(along.first, along.last, whole.shape.extents[d], d);
        part.origin[d] = along.first;
        part.extents[d++] = along.last - along.first;
    }
    return {whole, part};
}

template <detail::lasting_host_range Range>
detail::section_of<detail::element_of<Range>, 1> section(Range&& whole, const detail::plain_range<false>& range) {
    return section(shaped(whole, detail::span_of(whole).size()), range);
}

} // namespace orime
