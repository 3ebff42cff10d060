// An array that owns its memory, knows which side is current, and moves data only when it must.
#pragma once

#include <orime/detail/step.hpp>
#include <orime/layout.hpp>
#include <orime/shape.hpp>

#include <utility>
#include <vector>

namespace orime {

template <detail::number T, detail::layout Layout = automatic, int Rank = 1>
class array {
public:
    using value_type = T;

    array() = default;
    /// Zeroed.
    explicit array(const detail::shape_of<Rank>& shape)
        : shape_(shape), storage_(detail::make_array_storage(sizeof(T), shape.extents)) {}
    template <std::integral Size>
    requires(Rank == 1) explicit array(Size size) : array(orime::shape(size)) {}

    /// A copy of the user's memory.
    template <detail::host_range Range>
    requires(Rank == 1 &&
             std::same_as<const detail::element_of<const Range>, const T>) explicit array(const Range& values)
        : array(shaped(values, std::span(values).size())) {}
    template <class Element>
    requires std::same_as<const Element, const T>
    explicit array(const detail::shaped_range<Element, Rank>& values) : array(values.shape) {
        if (size() > 0) std::memcpy(write().data(), values.elements.data(), values.elements.size_bytes());
    }

    array(const array& other) : array(other.shape_) { *this = other; }
    array(array&& other) noexcept { exchange(other); }

    /// Between arrays of one shape this copies on the device, and orime::record records it.
    array& operator=(const array& other) {
        if (shape_ != other.shape_) *this = array(other.shape_);
        if (this != &other && size() > 0) detail::copy_contents(other.storage_, storage_);
        return *this;
    }
    array& operator=(array&& other) noexcept {
        array(std::move(other)).exchange(*this);
        return *this;
    }

    [[nodiscard]] std::int64_t extent(int dimension) const {
        return dimension >= 0 && dimension < Rank ? shape_.extents[static_cast<std::size_t>(dimension)] : 1;
    }
    [[nodiscard]] std::int64_t size() const {
        std::size_t product = 1; // Unsigned, because huge extents may come before a zero.
        for (const std::int64_t length : shape_.extents) product *= static_cast<std::size_t>(length);
        return static_cast<std::int64_t>(product);
    }

    /// The elements on the host, last index fastest. The span is valid until the array's next use.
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
    template <detail::number U, detail::layout L, int R>
    friend void swap(array<U, L, R>& a, array<U, L, R>& b);

    void exchange(array& other) noexcept {
        detail::note_rebinding(storage_);
        detail::note_rebinding(other.storage_);
        std::swap(shape_, other.shape_);
        storage_.swap(other.storage_);
    }

    detail::shape_of<Rank> shape_ = {};
    std::shared_ptr<detail::storage> storage_;
};

template <detail::host_range Range>
array(const Range&) -> array<std::remove_const_t<detail::element_of<const Range>>>;

/// Exchanges the contents without copying. Between arrays of one shape, orime::record records it.
template <detail::number T, detail::layout Layout, int Rank>
void swap(array<T, Layout, Rank>& a, array<T, Layout, Rank>& b) {
    if (a.shape_ != b.shape_)
        a.exchange(b);
    else if (a.size() > 0)
        detail::swap_contents(a.storage_, b.storage_);
}

} // namespace orime
