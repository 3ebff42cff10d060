/// \file
/// An array of which each rank has a block, and a halo around it.
#pragma once

#include <orime/detail/shifted_adapter.hpp>
#include <orime/loop.hpp>
#include <orime/mpi/domain.hpp>

namespace orime {
namespace detail {

/// A position in the declared order, as an element.
template <int Rank>
ORIME_INLINE inline decltype(auto) at_position(const auto& data, const auto& position, const auto&... later) {
    constexpr int dimension = Rank - 1 - int{sizeof...(later)};
    if constexpr (dimension == 0)
        return data(position, later...);
    else
        return at_position<Rank>(data, position / data.extent(dimension), position % data.extent(dimension), later...);
}

template <int Rank>
struct pack_halo {
    ORIME_INLINE void operator()(auto k, auto width, auto room, auto own_start, auto places, auto data,
                                 auto sent) const {
        sent[k] = at_position<Rank>(data, k % width * room + own_start + places[k / width]);
    }
};

template <int Rank>
struct unpack_halo {
    ORIME_INLINE void operator()(auto k, auto width, auto room, auto own_start, auto own_count, auto below,
                                 auto received, auto data) const {
        const auto ghost = k / width - below;
        at_position<Rank>(data, k % width * room + own_start + ghost + select(ghost < 0, 0, own_count)) = received[k];
    }
};

template <class T, class Layout, int Rank, int Split>
class distributed_array {
public:
    /// Returns this rank's part, with its halo. Its dimension Split starts at the first index of the domain's stored().
    [[nodiscard]] array<T, Layout, Rank>& local() { return local_; }
    [[nodiscard]] const array<T, Layout, Rank>& local() const { return local_; }

    /// These take the indices of the whole array, of which the element must lie in this rank's block or halo.
    template <integer... Indices>
        requires(sizeof...(Indices) == Rank)
    T& operator()(Indices... indices) {
        return const_cast<T&>(element(local_, std::make_integer_sequence<int, Rank>{}, indices...));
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
        return dimension == Split ? numbers_.whole_extent : local_.extent(dimension);
    }

    /// Returns the whole array on rank 0, with the last index varying fastest, and nothing on the others. Collective.
    [[nodiscard]] std::vector<T> gather() const {
        const mpi::communicator& ranks = where_->items.ranks();
        const std::int64_t length = ranks.rank() == 0 ? where_->elements.back() : 0;
        std::vector<T> whole(static_cast<std::size_t>(width_ * length));
        for (std::int64_t k = 0; k < width_; ++k)
            move_runs(ranks, where_->elements, all_on_first(ranks, where_->elements.back()),
                      local_.read().data() + k * room() + where_->own_start, whole.data() + k * length);
        return whole;
    }

    friend const std::shared_ptr<const distribution>& distribution_of(const distributed_array& known) {
        return known.where_;
    }

    friend const distribution_numbers& numbers_of(const distributed_array& known) { return known.numbers_; }

    friend void send_halo(distributed_array& data) {
        const halo_plan& plan = *data.where_->halo;
        if (!data.buffers_) return;
        loop(data.buffers_->sent().size())
            .named("pack_halo")
            .on(plan.target)
            .with(data.width_, data.room(), data.where_->own_start, plan.sent, std::as_const(data.local_),
                  data.buffers_->sent())
            .run(pack_halo<Rank>{});
        data.buffers_->start();
    }

    friend void receive_halo(distributed_array& data) {
        const halo_plan& plan = *data.where_->halo;
        if (!data.buffers_) return;
        data.buffers_->finish();
        const std::int64_t* own = data.where_->elements.data() + plan.ranks.rank();
        loop(data.buffers_->received().size())
            .named("unpack_halo")
            .on(plan.target)
            .with(data.width_, data.room(), data.where_->own_start, own[1] - own[0], plan.below,
                  data.buffers_->received(), data.local_)
            .run(unpack_halo<Rank>{});
    }

protected:
    distributed_array(std::shared_ptr<const distribution> where, shape_of<Rank> shape)
        : where_(std::move(where)),
          numbers_{Split, where_->stored.first, where_->extents[0], where_->reach, hash_of_cuts(*where_)} {
        std::ranges::copy(where_->extents, shape.extents.begin() + Split);
        shape.extents[Split] = where_->stored.size();
        local_ = array<T, Layout, Rank>(shape);
        for (int d = 0; d < Split; ++d) width_ *= local_.extent(d);
        if (!where_->halo->neighbours.empty() && width_ > 0)
            buffers_ = std::make_shared<halo_buffers<T>>(where_->halo, width_);
    }

private:
    [[nodiscard]] std::int64_t room() const { return local_.size() / width_; }

    template <class Local, int... D, class... Indices>
    const T& element(Local& local, std::integer_sequence<int, D...> /*dimensions*/, Indices... indices) const {
        const auto shifted = [&](int dimension, auto index) {
            return static_cast<std::int64_t>(index) - (dimension == Split ? numbers_.origin : 0);
        };
        return orime_in_kernel() ? local.in_kernel(&numbers_, shifted(D, indices)...) : local(shifted(D, indices)...);
    }

    std::shared_ptr<const distribution> where_;
    distribution_numbers numbers_;
    std::int64_t width_ = 1; ///< The values at each point.
    array<T, Layout, Rank> local_;
    std::shared_ptr<halo_buffers<T>> buffers_;
};

template <class T, class Layout, int Rank, int Split>
shifted_adapter<Split, array_adapter<T, Rank, Layout>> adapter_for(distributed_array<T, Layout, Rank, Split>&);
template <class T, class Layout, int Rank, int Split>
shifted_adapter<Split, array_adapter<const T, Rank, Layout>>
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
/// | `local()` | This rank's block and halo, as an orime::array that starts at the domain's `stored()` indices |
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
