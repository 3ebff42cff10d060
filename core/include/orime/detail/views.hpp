// An array as a kernel sees it. T is const if the kernel may only read.
#pragma once

#include <orime/detail/value.hpp>

#include <cstdint>
#include <new>

namespace orime::detail {

template <class T>
struct native_elements {
    using index = std::int64_t;
    T* data;

    [[nodiscard]] ORIME_INLINE T& at(index offset) const { return data[offset]; }
};

template <class T>
struct traced_elements {
    using index = kernel_value<std::int64_t>;
    using place = kernel_value<std::remove_const_t<T>>;
    int array;

    [[nodiscard]] std::conditional_t<std::is_const_v<T>, const place&, place&> at(const index& offset) const {
        return *::new (trace::allocate_place()) place(defined_by{trace::element(array, offset.id())});
    }
};

template <class T, int Rank, template <class> class Elements>
class view { // NOLINT(readability-identifier-naming): clang-tidy 14 checks the implicit copy's loop variable.
    using index = typename Elements<T>::index;

public:
    using kernel_element = std::remove_const_t<T>;

    template <class... Extents>
    ORIME_INLINE explicit view(Elements<T> elements, const Extents&... extents)
        : elements_(elements), extents_{extents...} {}

    template <kernel_integer Index>
    ORIME_INLINE decltype(auto) operator[](Index i) const {
        return (*this)(i);
    }

    template <kernel_integer First, kernel_integer... Rest>
    ORIME_INLINE decltype(auto) operator()(First first, Rest... rest) const {
        static_assert(1 + sizeof...(Rest) == Rank,
                      "give one index for each dimension, as in m(i, j); orime::shaped gives a vector dimensions");
        index offset = convert<std::int64_t>(first);
        [[maybe_unused]] int dimension = 0;
        ((offset = offset * extents_[++dimension] + convert<std::int64_t>(rest)), ...);
        return elements_.at(offset);
    }

    [[nodiscard]] ORIME_INLINE index extent(int dimension) const {
        return dimension >= 0 && dimension < Rank ? extents_[dimension] : index(1);
    }

    [[nodiscard]] ORIME_INLINE index size() const {
        index product = extents_[0];
        for (int dimension = 1; dimension < Rank; ++dimension) product *= extents_[dimension];
        return product;
    }

private:
    Elements<T> elements_;
    index extents_[static_cast<std::size_t>(Rank)];
};

} // namespace orime::detail
