// The view through which a kernel accesses an array. T is const if the kernel only reads.
#pragma once

#include <orime/detail/value.hpp>

#include <array>
#include <cstdint>
#include <new>

namespace orime::detail {

template <class Model, class T>
using const_like = std::conditional_t<std::is_const_v<Model>, const T, T>;

/// Returns a traced reference to an element. See trace::copied_element for `copied`.
template <number T>
kernel_value<T>& traced_reference(value_id element, value_id copied = no_value) {
    if (copied != no_value) element = trace::copied_element(element, copied);
    return *::new (trace::allocate_reference(sizeof(kernel_value<T>), alignof(kernel_value<T>)))
        kernel_value<T>(defined_by{element});
}

/// A row is a one-dimensional array of numbers, which needs no layout.
template <class T>
struct native_row {
    using index = std::int64_t;
    T* data;

    [[nodiscard]] ORIME_INLINE T& at(const std::array<index, 1>& where) const { return data[where[0]]; }
};

template <class T>
struct traced_row {
    using index = kernel_value<std::int64_t>;
    int array;

    [[nodiscard]] const_like<T, kernel_value<std::remove_const_t<T>>>& at(const std::array<index, 1>& where) const {
        return traced_reference<std::remove_const_t<T>>(trace::element(array, where[0].id()));
    }
};

/// The strip length for a loop over T, which is a view or its Elements: the block length of an aosoa, and otherwise 1.
template <class T>
inline constexpr std::int64_t strip_of = 1;
template <class T>
    requires(T::orime_strip > 1)
inline constexpr std::int64_t strip_of<T> = T::orime_strip;

/// Elements is native_row or traced_row for a row of numbers, and otherwise a type from addressing.hpp.
template <class T, int Rank, class Elements>
class view {
    using index = typename Elements::index;

public:
    using kernel_element = std::remove_const_t<T>;
    using is_view = void;

    template <class... Extents>
    ORIME_INLINE explicit view(const Elements& elements, const Extents&... extents)
        : elements_(elements), extents_{extents...} {}

    template <kernel_integer Index>
    ORIME_INLINE decltype(auto) operator[](Index i) const {
        return (*this)(i);
    }

    template <kernel_integer... Indices>
    ORIME_INLINE decltype(auto) operator()(Indices... indices) const {
        static_assert(sizeof...(Indices) == Rank,
                      "give one index for each dimension, as in m(i, j); orime::shaped gives a vector dimensions");
        return elements_.at({index(convert<std::int64_t>(indices))...});
    }

    [[nodiscard]] ORIME_INLINE index extent(int dimension) const {
        return dimension >= 0 && dimension < Rank ? extents_[dimension] : index(1);
    }

    [[nodiscard]] ORIME_INLINE index size() const {
        index product = extents_[0];
        for (int dimension = 1; dimension < Rank; ++dimension) product *= extents_[dimension];
        return product;
    }

    /// These two let index_space::by_strips vectorise over an aosoa block.
    static constexpr std::int64_t orime_strip = strip_of<Elements>;
    [[nodiscard]] ORIME_INLINE view counted_from(std::int64_t origin) const {
        return view(elements_.counted_from(origin), extents_[0]);
    }

private:
    Elements elements_;
    index extents_[static_cast<std::size_t>(Rank)];
};

} // namespace orime::detail
