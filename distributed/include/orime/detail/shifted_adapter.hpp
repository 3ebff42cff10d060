// One rank's part of an array, as a kernel sees it: with the indices and the extents of the whole.
#pragma once

#include <orime/detail/arguments.hpp>

namespace orime::detail {

/// The grid's dimensions are the `Count` that start at `Split`.
template <int Split, int Count, class Local, class Index>
struct shifted_view {
    using kernel_element = typename Local::kernel_element;
    using is_view = void;

    Local local;
    Index origin[std::size_t{Count}];
    Index whole_extent[std::size_t{Count}];

    template <kernel_integer Given>
    ORIME_INLINE decltype(auto) operator[](Given i) const {
        return (*this)(i);
    }

    template <kernel_integer... Given>
    ORIME_INLINE decltype(auto) operator()(Given... indices) const {
        return at(std::make_integer_sequence<int, sizeof...(Given)>{}, indices...);
    }

    [[nodiscard]] ORIME_INLINE Index extent(int dimension) const {
        return dimension >= Split && dimension < Split + Count ? whole_extent[dimension - Split]
                                                               : local.extent(dimension);
    }

    [[nodiscard]] ORIME_INLINE Index size() const {
        Index product = extent(0);
        for (int dimension = 1; dimension < max_array_rank; ++dimension) product *= extent(dimension);
        return product;
    }

private:
    template <int... D, class... Given>
    ORIME_INLINE decltype(auto) at(std::integer_sequence<int, D...> /*dimensions*/, const Given&... indices) const {
        return local(shift<D>(indices)...);
    }

    template <int Dimension, class Given>
    [[nodiscard]] ORIME_INLINE auto shift(const Given& index) const {
        if constexpr (Dimension >= Split && Dimension < Split + Count)
            return convert<std::int64_t>(index) - origin[Dimension - Split];
        else
            return index;
    }
};

template <int Split, class Adapter, std::size_t... D>
struct shifted_adapter {
    static constexpr int count = sizeof...(D);
    static constexpr std::size_t width = Adapter::width + 2 * sizeof...(D);

    template <class Source>
    static void describe(operand* own, const Source& source) {
        Adapter::describe(own, source.local());
        ((own[Adapter::width + D].bits = to_bits(origin_of(source)[D])), ...);
        ((own[Adapter::width + sizeof...(D) + D].bits = to_bits(source.extent(Split + int{D}))), ...);
    }
    static auto traced() {
        return shifted_view<Split, count, decltype(Adapter::traced()), kernel_value<std::int64_t>>{
            Adapter::traced(), {traced_extent(D)...}, {traced_extent(D)...}};
    }
    ORIME_INLINE static auto native(const kernel_arg* args) {
        return shifted_view<Split, count, decltype(Adapter::native(args)), std::int64_t>{
            Adapter::native(args),
            {from_bits<std::int64_t>(args[Adapter::width + D].bits)...},
            {from_bits<std::int64_t>(args[Adapter::width + sizeof...(D) + D].bits)...}};
    }
};

template <int Split, class Adapter, std::size_t... D>
shifted_adapter<Split, Adapter, D...> shifted_over(std::index_sequence<D...>);

template <int Split, int Rank, class Adapter>
using shifted = decltype(shifted_over<Split, Adapter>(std::make_index_sequence<std::size_t{Rank - Split}>{}));

template <addressing Kind, int Split, class Adapter, std::size_t... D>
struct addressed<Kind, shifted_adapter<Split, Adapter, D...>> {
    using type = shifted_adapter<Split, with_addressing<Kind, Adapter>, D...>;
};

} // namespace orime::detail
