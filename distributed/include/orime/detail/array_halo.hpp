// Exchanges the halo of a distributed array, in whatever layout its device has chosen.
#pragma once

#include <orime/detail/library_loop.hpp>
#include <orime/mpi/domain.hpp>

namespace orime::detail {

/// Calls use(indices...) for value m at point k of a halo_plan's list. The values at a point are in row-major order.
template <int Rank, int Split>
ORIME_INLINE inline decltype(auto) at_listed_point(const auto& use, const auto& extent_of, const auto& indices,
                                                   const auto& k, const auto& m, const auto&... later) {
    constexpr int dimension = Rank - 1 - int{sizeof...(later)};
    if constexpr (dimension < 0)
        return use(later...);
    else if constexpr (dimension >= Split)
        return at_listed_point<Rank, Split>(use, extent_of, indices, k, m,
                                            +indices[k * (Rank - Split) + (dimension - Split)], later...);
    else if constexpr (dimension == 0)
        return use(m, later...);
    else
        return at_listed_point<Rank, Split>(use, extent_of, indices, k, m / extent_of(dimension),
                                            m % extent_of(dimension), later...);
}

/// A direction_set is passed as two words.
ORIME_INLINE inline auto is_wanted(const auto& direction, const auto& low, const auto& high) {
    return (select(direction < 64, low, high) >> (direction & 63) & 1U) != 0U;
}

template <bool Packs>
ORIME_INLINE inline void move_value(auto&& in_array, auto&& in_buffer) {
    if constexpr (Packs)
        in_buffer = in_array;
    else
        in_array = in_buffer;
}

template <bool Packs, int Rank, int Split>
struct move_halo {
    static constexpr bool is_unvectorised = true;

    ORIME_INLINE void operator()(auto m, auto k, auto width, auto low, auto high, auto directions, auto indices,
                                 auto buffer, auto data) const {
        const auto move = [&](const auto&... at)
                              ORIME_INLINE { move_value<Packs>(data(at...), buffer[k * width + m]); };
        const auto extent_of = [&](int dimension) ORIME_INLINE { return data.extent(dimension); };
        when(is_wanted(directions[k], low, high),
             [&] { at_listed_point<Rank, Split>(move, extent_of, indices, k, m); });
    }
};

/// A struct without ORIME_RECORD has only its declared layout, and is moved as words.
template <bool Packs, int Rank, int Split, int Words>
struct move_halo_words {
    static constexpr bool is_unvectorised = true;

    ORIME_INLINE void operator()(auto m, auto k, auto width, auto low, auto high, auto directions, auto indices,
                                 auto buffer, auto data, auto extents) const {
        when(is_wanted(directions[k], low, high), [&] {
            auto place = local(k, m);
            for (int d = 0; d < Rank - Split; ++d) place = place * extents[d] + indices[k * (Rank - Split) + d];
            for (auto word : range(k * 0, Words))
                move_value<Packs>(data[place * Words + word], buffer[(k * width + m) * Words + word]);
        });
    }
};

template <class T, class Layout, int Rank, int Split>
class array_halo : public array_block {
public:
    array_halo(const distribution& where, const shape_of<Rank>& shape) : plan_(where.halo), shape_(shape) {
        domain = &where;
        cuts = where.cuts;
        split = Split;
        std::ranges::transform(where.stored, origin.begin(), &index_run::first);
        extents = where.extents;
        is_periodic = where.is_periodic;
        halo = where.halo_width;
        for (int d = 0; d < Split; ++d) width_ *= shape.extents[to_bits(d)];
        if (plan_->is_empty() || width_ == 0) return;
        buffers_ = std::make_shared<halo_buffers<unit>>(plan_, width_ * units);
        if constexpr (!element<T>) stored_ = array<std::int64_t>(std::span(shape.extents).subspan(Split));
    }

    void send_halo(const std::shared_ptr<storage>& data, const direction_set& wanted) const override {
        if (!buffers_) return;
        move<true>(data, wanted, plan_->sent, buffers_->sent());
        buffers_->start(wanted);
    }
    void receive_halo(const std::shared_ptr<storage>& data, const direction_set& wanted) const override {
        if (!buffers_) return;
        buffers_->finish();
        move<false>(data, wanted, plan_->received, buffers_->received());
    }

private:
    using word = std::conditional_t<alignof(T) % 4 == 0, std::uint32_t, std::uint8_t>;
    using unit = std::conditional_t<element<T>, T, word>;
    static constexpr int units = int{sizeof(T)} / int{sizeof(unit)};

    template <bool Packs>
    void move(const std::shared_ptr<storage>& data, const direction_set& wanted,
              const halo_plan::points<halo_plan::on_device>& listed, std::span<unit> buffer) const {
        const auto each_value =
            loop(width_, listed.directions.size())
                .named(Packs ? "pack_halo" : "unpack_halo")
                .on(plan_->target)
                .with(width_, std::uint64_t{(wanted & direction_set(UINT64_MAX)).to_ullong()},
                      std::uint64_t{(wanted >> 64).to_ullong()}, listed.directions, listed.indices, buffer);
        array<T, Layout, Rank> handle;
        access::alias(handle, data, shape_);
        if constexpr (element<T>)
            each_value.with(handle).run(move_halo<Packs, Rank, Split>{});
        else
            each_value.with(raw_row<word>{{0, nullptr, data}, handle.size() * units}, stored_)
                .run(move_halo_words<Packs, Rank, Split, units>{});
    }

    std::shared_ptr<const halo_plan> plan_;
    shape_of<Rank> shape_;
    std::int64_t width_ = 1;     ///< Each point has so many values.
    array<std::int64_t> stored_; ///< These are the extents of the block with its halo.
    std::shared_ptr<halo_buffers<unit>> buffers_;
};

} // namespace orime::detail
