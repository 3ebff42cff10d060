// An array that owns its memory, knows which side is current, and moves data only when it must.
#pragma once

#include <orime/detail/loop_kernel.hpp>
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
            for (auto k : range(0, from.extent(Dimension))) copy<Dimension - 1>(from, to, k, index...);
    }
    /// The indices, then the two arrays.
    ORIME_INLINE void operator()(auto... arguments) const {
        constexpr std::size_t count = sizeof...(arguments) - 2;
        [&]<std::size_t... K>(const auto& all, std::index_sequence<K...>) ORIME_INLINE {
            copy(std::get<count>(all), std::get<count + 1>(all), std::get<K>(all)...);
        }(std::tie(arguments...), std::make_index_sequence<count>{});
    }
};

/// Through a kernel, because the two may be in different layouts.
template <class T, class Layout, int Rank>
void copy_elements(const array<T, Layout, Rank>& source, array<T, Layout, Rank>& target) {
    if (copy_on_host(*access::storage_of(source), *access::storage_of(target))) return;
    constexpr int parallel = Rank < max_loop_rank ? Rank : max_loop_rank;
    using from = array_form<const T, Rank, Layout>;
    using to = array_form<T, Rank, Layout>;
    step work{.code = &loop_kernel<copy_element<Rank - parallel>, index_space<parallel, false>, from, to>::code,
              .follows_data = true,
              .label = "copy"};
    for (int d = 0; d < parallel; ++d) work.extents[d].last = source.extent(Rank - parallel + d);
    from::append(work.operands, source);
    to::append(work.operands, target);
    submit(work);
}

} // namespace detail

/// Layout is `automatic` unless given, and Rank is 1.
template <detail::array_element T, class Layout, int Rank>
class array {
    static_assert(detail::require_element<T>());
    static_assert(detail::layout_policy<Layout, Rank>,
                  "this is no layout for an array of this rank: see orime::layout");

public:
    using value_type = T;

    array() = default;
    /// Zeroed.
    explicit array(const detail::shape_of<Rank>& shape, detail::source_line source = detail::source_line())
        : shape_(shape),
          storage_(detail::make_array_storage(detail::structure_of<T, Layout>(shape.extents), {.source = source})) {}
    template <std::integral Size>
        requires(Rank == 1)
    explicit array(Size size, detail::source_line source = detail::source_line()) : array(orime::shape(size), source) {}

    /// A copy of the user's memory.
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

    array(const array& other, detail::source_line source = detail::source_line()) : array(other.shape_, source) {
        *this = other;
    }
    array(array&& other) noexcept { *this = std::move(other); }

    /// Between arrays of one shape this copies on the device, and orime::record records it.
    array& operator=(const array& other) {
        if (shape_ != other.shape_) *this = array(other.shape_, detail::source_line(nullptr, 0));
        if (this == &other || size() == 0) return *this;
        if constexpr (detail::has_structure<T, Rank>)
            detail::copy_elements(other, *this);
        else
            detail::copy_contents(other.storage_, storage_);
        return *this;
    }
    /// Graphs and kept loops that use this array then use its new contents.
    array& operator=(array&& other) noexcept {
        if (this == &other) return *this;
        shape_ = std::exchange(other.shape_, {});
        detail::move_contents(other.storage_, storage_);
        return *this;
    }

    /// For profiles and logs, which otherwise give the line that made it.
    void set_name(std::string_view name) {
        if (storage_) detail::set_name(*storage_, name);
    }

    [[nodiscard]] std::int64_t extent(int dimension) const {
        return dimension >= 0 && dimension < Rank ? shape_.extents[static_cast<std::size_t>(dimension)] : 1;
    }
    [[nodiscard]] std::int64_t size() const {
        std::size_t product = 1; // Unsigned, because huge extents may come before a zero.
        for (const std::int64_t length : shape_.extents) product *= static_cast<std::size_t>(length);
        return static_cast<std::int64_t>(product);
    }

    /// The elements on the host, as declared, whatever the layout. The span is valid until the array's next use.
    [[nodiscard]] std::span<const T> read() const {
        if (size() == 0) return {};
        return {static_cast<const T*>(detail::read_on_host(*storage_)), static_cast<std::size_t>(size())};
    }
    /// As read(), and the next loop sees the changes.
    [[nodiscard]] std::span<T> write() {
        if (size() == 0) return {};
        return {static_cast<T*>(detail::write_on_host(*storage_)), static_cast<std::size_t>(size())};
    }
    [[nodiscard]] std::vector<T> to_vector() const {
        const std::span<const T> elements = read();
        return {elements.begin(), elements.end()};
    }

private:
    friend struct detail::access;
    template <detail::array_element U, class L, int R>
    friend void swap(array<U, L, R>& a, array<U, L, R>& b);

    detail::shape_of<Rank> shape_ = {};
    std::shared_ptr<detail::storage> storage_;
};

template <detail::host_range Range>
array(const Range&) -> array<std::remove_const_t<detail::element_of<const Range>>>;

/// Exchanges the contents without copying. Between arrays of one shape, orime::record records it.
template <detail::array_element T, class Layout, int Rank>
void swap(array<T, Layout, Rank>& a, array<T, Layout, Rank>& b) {
    if (a.shape_ != b.shape_)
        std::swap(a, b);
    else if (a.size() > 0)
        detail::swap_contents(a.storage_, b.storage_);
}

} // namespace orime
