/// \file
/// An array that owns its memory, knows which side is current, and moves data only when it must.
#pragma once

#include <orime/detail/loop_kernel.hpp>
#include <orime/detail/markers.hpp>
#include <orime/math.hpp>
#include <orime/range.hpp>
#include <orime/shape.hpp>

#include <utility>
#include <vector>

namespace orime {

namespace detail {

/// A loop has at most four extents, so the dimensions before those are sequential.
template <int Sequential>
struct copy_element {
    template <int Dimension = Sequential - 1>
    ORIME_INLINE static void copy(const auto& from, const auto& to, auto... index) {
        if constexpr (Dimension < 0)
            to(index...) = from(index...);
        else
            for (auto k : range(0, orime::min(from.extent(Dimension), to.extent(Dimension))))
                copy<Dimension - 1>(from, to, k, index...);
    }
    /// The indices, then the two arrays.
    ORIME_INLINE void operator()(auto... arguments) const {
        constexpr std::size_t count = sizeof...(arguments) - 2;
        [&]<std::size_t... K>(const auto& all, std::index_sequence<K...>) ORIME_INLINE {
            copy(std::get<count>(all), std::get<count + 1>(all), std::get<K>(all)...);
        }(std::tie(arguments...), std::make_index_sequence<count>{});
    }
};

/// Copies the elements whose indices lie in both arrays. It uses a kernel, because the two may be in different layouts.
template <class T, class Layout, int Rank>
void copy_elements(const array<T, Layout, Rank>& source, array<T, Layout, Rank>& target) {
    constexpr int parallel = Rank < max_loop_rank ? Rank : max_loop_rank;
    using from = array_adapter<const T, Rank, Layout>;
    using to = array_adapter<T, Rank, Layout>;
    loop_request work{.code = &loop_kernel<copy_element<Rank - parallel>, index_space<parallel, false>, from, to>::code,
                      .follows_data = true,
                      .label = "copy"};
    for (int d = 0; d < parallel; ++d)
        work.extents[d].last = std::min(source.extent(Rank - parallel + d), target.extent(Rank - parallel + d));
    append_operands<from, to>(work.operands, source, target);
    submit(std::move(work));
}

/// The lifter's native form calls this, since it cannot name the user's types.
template <class Layout, int Rank>
[[gnu::always_inline]] inline std::int64_t offset_for_lifter(const void* index, const void* extents,
                                                             const void* element, const void* field) {
    return Layout::offset(*static_cast<const native_index<Rank>*>(index),
                          *static_cast<const native_index<Rank>*>(extents), *static_cast<const element_size*>(element),
                          *static_cast<const field_place<std::int64_t>*>(field));
}

/// Tells the lifter of a layout that the type fixes on a CPU, so that the native form need not look it up.
template <class T, int Rank, class Given, class Layout = on_cpu<policy_for<T, Rank, Given>>>
struct layout_for_lifter {
    static constexpr fixed_layout kind = !has_structure<T, Rank> || std::same_as<Layout, aos> || unlisted_struct<T>
                                             ? fixed_layout::aos
                                         : std::same_as<Layout, automatic> ? fixed_layout::none
                                                                           : fixed_layout::other;
    static constexpr auto offset =
        &offset_for_lifter<std::conditional_t<kind == fixed_layout::other, Layout, aos>, Rank>;
};

} // namespace detail

/// An array of numbers or records that owns its memory. It knows whether the host or a device has the current values,
/// and copies them only when they are needed elsewhere. A loop on arrays and scalars alone does not wait for the
/// device.
/// \code
/// orime::array<double, orime::automatic, 2> m(orime::shape(3, 4));
/// orime::loop(3, 4).with(m).run([](auto i, auto j, auto m) { m(i, j) = i + j; });
/// std::cout << m.read()[11] << '\n'; // 5
/// \endcode
/// \tparam T A number or a struct of numbers. A struct needs #ORIME_RECORD for a traced kernel, or another layout.
/// \tparam Layout How a device stores the elements. The default is orime::automatic.
/// \tparam Rank The number of dimensions, from 1, the default, to 6.
template <detail::array_element T, class Layout, int Rank>
class array {
    static_assert(detail::require_element<T>());
    static_assert(detail::layout_policy<Layout, Rank>,
                  "this is no layout for an array of this rank: see orime::layout");

public:
    /// The type of an element.
    using value_type = T;

    /// Makes an empty array.
    array() = default;
    ///@{
    /// Makes an array of zeros, of a shape() or, in one dimension, of a size.
    /// \throws input_error if an extent is negative, if it needs 2^63 bytes or more, or inside record().
    explicit array(const detail::shape_of<Rank>& shape, detail::source_line source = detail::source_line())
        : shape_(shape),
          storage_(detail::make_array_storage(detail::structure_of<T, Layout>(shape.extents), {.source = source})) {}
    template <std::integral Size>
        requires(Rank == 1)
    explicit array(Size size, detail::source_line source = detail::source_line()) : array(orime::shape(size), source) {}
    ///@}

    ///@{
    /// Copies a contiguous range or, for more dimensions, shaped() of one.
    template <detail::host_range Range>
        requires(Rank == 1 && std::same_as<const detail::element_of<const Range>, const T>)
    explicit array(const Range& values, detail::source_line source = detail::source_line())
        : array(shaped(values, detail::span_of(values).size()), source) {}
    template <class Element>
        requires std::same_as<const Element, const T>
    explicit array(const detail::shaped_range<Element, Rank>& values,
                   detail::source_line source = detail::source_line())
        : array(values.shape, source) {
        if (size() > 0) std::memcpy(write().data(), values.elements.data(), values.elements.size_bytes());
    }
    ///@}

    /// Copies the shape and the elements.
    array(const array& other, detail::source_line source = detail::source_line()) : array(other.shape_, source) {
        *this = other;
    }
    /// Takes over the elements, and leaves `other` empty.
    array(array&& other) noexcept { *this = std::move(other); }

    /// Copies the shape and the elements. Between arrays of one shape the copy is made where the data is, and can be
    /// recorded in a graph.
    array& operator=(const array& other) {
        if (shape_ != other.shape_) *this = array(other.shape_, detail::source_line(nullptr, 0));
        if (this == &other || size() == 0) return *this;
        if constexpr (!detail::has_structure<T, Rank> || !detail::element<T>)
            detail::copy_contents(other.storage_, storage_);
        else if (!detail::copy_on_host(*other.storage_, *storage_))
            detail::copy_elements(other, *this);
        return *this;
    }
    /// Takes over the elements of `other`. Graphs and kept loops that use this array then see the new elements.
    array& operator=(array&& other) noexcept {
        if (this == &other) return *this;
        shape_ = std::exchange(other.shape_, {});
        detail::move_contents(other.storage_, storage_);
        return *this;
    }

    ///@{
    /// Changes the shape. An element whose indices lie within both shapes keeps its value, and the new ones are zero.
    /// The copy is made where the data is. Graphs and kept loops that use the array must then be made anew.
    /// \throws input_error as the constructor does. The array is then unchanged.
    void resize(const detail::shape_of<Rank>& shape, detail::source_line source = detail::source_line()) {
        if (shape == shape_) return;
        array next(shape, source);
        if (size() > 0 && next.size() > 0) {
            if constexpr (detail::element<T>)
                detail::copy_elements(*this, next);
            else
                detail::copy_common_bytes(storage_, next.storage_);
        }
        *this = std::move(next);
    }
    template <std::integral Size>
        requires(Rank == 1)
    void resize(Size size, detail::source_line source = detail::source_line()) {
        resize(orime::shape(size), source);
    }
    ///@}

    /// Names the array in profiles and logs, which otherwise give the source line that made it.
    void set_name(std::string_view name) {
        if (storage_) detail::set_name(*storage_, name);
    }

    /// Returns the length of a dimension, counting from 0, or 1 if there is no such dimension.
    [[nodiscard]] std::int64_t extent(int dimension) const {
        return dimension >= 0 && dimension < Rank ? shape_.extents[static_cast<std::size_t>(dimension)] : 1;
    }
    /// Returns the number of elements.
    [[nodiscard]] std::int64_t size() const {
        std::size_t product = 1; // Unsigned, because huge extents may come before a zero.
        for (const std::int64_t length : shape_.extents) product *= static_cast<std::size_t>(length);
        return static_cast<std::int64_t>(product);
    }

    ///@{
    /// Returns an element, given an index for each dimension. In an ordinary kernel it is the device's element, in any
    /// layout. On the host each call is one of write() or read(), so use those for a loop.
    template <detail::integer... Indices>
        requires(sizeof...(Indices) == Rank)
    T& operator()(Indices... indices) {
        if (detail::orime_in_kernel()) return in_kernel(indices...);
        return write()[shape_.position_of(indices...)];
    }
    template <detail::integer... Indices>
        requires(sizeof...(Indices) == Rank)
    const T& operator()(Indices... indices) const {
        if (detail::orime_in_kernel()) return in_kernel(indices...);
        return read()[shape_.position_of(indices...)];
    }
    template <detail::integer Index>
    T& operator[](Index i) {
        return (*this)(i);
    }
    template <detail::integer Index>
    const T& operator[](Index i) const {
        return (*this)(i);
    }
    ///@}

    /// Returns the elements on the host, after the loops that write them have finished. Whatever the layout, they are
    /// plain structs with the last index varying fastest. The span is valid until the array's next use.
    /// \throws input_error inside record().
    [[nodiscard]] std::span<const T> read() const {
        if (size() == 0) return {};
        return {static_cast<const T*>(detail::read_on_host(*storage_)), static_cast<std::size_t>(size())};
    }
    /// Returns the elements as read() does, but for changing. The next loop sees the changes.
    [[nodiscard]] std::span<T> write() {
        if (size() == 0) return {};
        return {static_cast<T*>(detail::write_on_host(*storage_)), static_cast<std::size_t>(size())};
    }
    /// Returns a copy of what read() gives.
    [[nodiscard]] std::vector<T> to_vector() const {
        const std::span<const T> elements = read();
        return {elements.begin(), elements.end()};
    }

private:
    friend struct detail::access;

    template <detail::integer... Indices>
    T& in_kernel(Indices... indices) const {
        using known = detail::layout_for_lifter<T, Rank, Layout>;
        const std::int64_t at[detail::max_array_rank] = {static_cast<std::int64_t>(indices)...};
        return *static_cast<T*>(detail::orime_array_element(detail::witness_of<T>(), Rank, known::kind, &storage_,
                                                            &shape_, at[0], at[1], at[2], at[3], at[4], at[5],
                                                            known::offset));
    }

    detail::shape_of<Rank> shape_ = {};
    std::shared_ptr<detail::storage> storage_;
};

/// Deduces the element type from a range.
template <detail::host_range Range>
array(const Range&) -> array<std::remove_const_t<detail::element_of<const Range>>>;

/// Exchanges two arrays' elements without copying them. Unlike `std::swap`, it can be recorded in a graph, if the
/// shapes are equal.
template <detail::array_element T, class Layout, int Rank>
void swap(array<T, Layout, Rank>& a, array<T, Layout, Rank>& b) {
    for (int d = 0; d < Rank; ++d)
        if (a.extent(d) != b.extent(d)) return std::swap(a, b);
    if (a.size() > 0) detail::swap_contents(detail::access::storage_of(a), detail::access::storage_of(b));
}

} // namespace orime
