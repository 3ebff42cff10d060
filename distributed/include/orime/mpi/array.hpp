/// \file
/// An array of which each rank has a block, and a halo around it.
#pragma once

#include <orime/detail/array_halo.hpp>
#include <orime/detail/shifted_adapter.hpp>

namespace orime {
namespace detail {

/// Collective. Copies each rank's own points from what it stores into the whole grid on rank 0.
void gather_blocks(const distribution& where, std::size_t dimensions, std::size_t element_bytes, const void* stored,
                   void* whole);

template <class T, class Layout, int Rank, int Split>
class distributed_array {
public:
    /// Returns this rank's block, with its halo. The domain's stored(d) gives the indices that it holds.
    [[nodiscard]] array<T, Layout, Rank>& local() { return local_; }
    [[nodiscard]] const array<T, Layout, Rank>& local() const { return local_; }

    /// These take the indices of the whole array, of which the element must lie in this rank's block or halo.
    template <integer... Indices>
        requires(sizeof...(Indices) == Rank)
    T& operator()(Indices... indices) {
        return element(local_, std::make_integer_sequence<int, Rank>{}, indices...);
    }
    template <integer... Indices>
        requires(sizeof...(Indices) == Rank)
    const T& operator()(Indices... indices) const {
        return element(local_, std::make_integer_sequence<int, Rank>{}, indices...);
    }
    T& operator[](std::int64_t i) { return (*this)(i); }
    const T& operator[](std::int64_t i) const { return (*this)(i); }

    /// Returns the length of a dimension of the whole array.
    [[nodiscard]] std::int64_t extent(int dimension) const {
        return dimension >= Split && dimension < Rank ? extents_[to_bits(dimension - Split)] : local_.extent(dimension);
    }

    /// Returns the whole array on rank 0, with the last index varying fastest, and nothing on the others. Collective.
    [[nodiscard]] std::vector<T> gather() const {
        std::int64_t width = 1, points = where_->halo->ranks.rank() == 0 ? 1 : 0;
        for (int d = 0; d < Rank; ++d) (d < Split ? width : points) *= extent(d);
        std::vector<T> whole(to_bits(width * points));
        for (std::int64_t k = 0; k < width; ++k)
            gather_blocks(*where_, Rank - Split, sizeof(T), local_.read().data() + k * volume_of(where_->stored),
                          whole.data() + k * points);
        return whole;
    }

    friend const std::shared_ptr<const distribution>& distribution_of(const distributed_array& known) {
        return known.where_;
    }
    friend const grid_point& origin_of(const distributed_array& known) { return known.origin_; }

protected:
    distributed_array(std::shared_ptr<const distribution> where, shape_of<Rank> shape)
        : where_(std::move(where)), extents_(where_->extents) {
        for (std::size_t d = 0; d < Rank - Split; ++d) {
            origin_[d] = where_->stored[d].first;
            shape.extents[Split + d] = where_->stored[d].size();
        }
        local_ = array<T, Layout, Rank>(shape);
        set_block(*access::storage_of(local_), std::make_shared<array_halo<T, Layout, Rank, Split>>(*where_, shape));
    }

private:
    template <int Dimension>
    [[nodiscard]] std::int64_t shifted_index(std::int64_t index) const {
        if constexpr (Dimension >= Split) index -= origin_[Dimension - Split];
        return index;
    }

    template <class Local, int... D, class... Indices>
    decltype(auto) element(Local& local, std::integer_sequence<int, D...> /*dimensions*/, Indices... indices) const {
        return local(shifted_index<D>(static_cast<std::int64_t>(indices))...);
    }

    std::shared_ptr<const distribution> where_;
    grid_point origin_ = {};
    grid_point extents_;
    array<T, Layout, Rank> local_;
};

template <class T, class Layout, int Rank, int Split>
shifted<Split, Rank, array_adapter<T, Rank, Layout>> adapter_for(distributed_array<T, Layout, Rank, Split>&);
template <class T, class Layout, int Rank, int Split>
shifted<Split, Rank, array_adapter<const T, Rank, Layout>>
adapter_for(const distributed_array<T, Layout, Rank, Split>&);

/// Throws input_error unless the two are the same.
void require_same_domain(const distribution& one, const distribution& other, const char* action);

} // namespace detail

namespace mpi {

/// An array over a grid or over sparse_rows, of which each rank holds its own block and a halo. A kernel indexes it
/// with the indices of the whole. The first `Split` dimensions are extra ones that every rank has in full, such as the
/// 4 in `a(4, ni, nj, nk)`, and the others are the domain's.
///
/// | Inherited member | Returns |
/// |---|---|
/// | `a(i, j)`, `a[i]`, `extent(d)` | In an ordinary kernel, an element or an extent of the whole array |
/// | `local()` | This rank's block and halo, as an orime::array that holds the domain's `stored(d)` indices |
/// | `gather()` | The whole array as a `std::vector` on rank 0, and an empty one on the others. It is collective |
template <detail::array_element T, class Layout = automatic, int Rank = 1, int Split = 0>
    requires(Split >= 0 && Split < Rank)
class array : public detail::distributed_array<T, Layout, Rank, Split> {
public:
    /// Makes an array of zeros over a grid or sparse_rows. `leading` are the extents of the first `Split` dimensions.
    template <std::integral... Extents>
        requires(sizeof...(Extents) == Split)
    explicit array(const detail::domain<Rank - Split>& where, Extents... leading)
        : array::distributed_array(distribution_of(where), {{static_cast<std::int64_t>(leading)...}}) {}

    ///@{
    /// An array can be moved but not copied.
    array(array&&) noexcept = default;
    array& operator=(array&&) noexcept = default;
    ///@}

    /// Exchanges the elements, as orime::swap() does.
    /// \throws input_error unless both arrays belong to the same grid or sparse_rows.
    friend void swap(array& a, array& b) {
        detail::require_same_domain(*distribution_of(a), *distribution_of(b), "swap");
        orime::swap(a.local(), b.local());
    }
};

} // namespace mpi
} // namespace orime
