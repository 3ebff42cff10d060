// One rank's part of an array, as a kernel sees it: with the indices and the extents of the whole.
#pragma once

#include <orime/detail/arguments.hpp>

namespace orime::detail {

template <int Split, class Local, class Index>
struct shifted_view {
    using kernel_element = typename Local::kernel_element;
    using is_view = void;

    Local local;
    Index origin;
    Index whole_extent;

    template <kernel_integer Given>
    ORIME_INLINE decltype(auto) operator[](Given i) const {
        return (*this)(i);
    }

    template <kernel_integer... Given>
    ORIME_INLINE decltype(auto) operator()(Given... indices) const {
        return at(std::make_integer_sequence<int, sizeof...(Given)>{}, indices...);
    }

    [[nodiscard]] ORIME_INLINE Index extent(int dimension) const {
        return dimension == Split ? whole_extent : local.extent(dimension);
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
        if constexpr (Dimension == Split)
            return convert<std::int64_t>(index) - origin;
        else
            return index;
    }
};

template <int Split, class Adapter>
struct shifted_adapter {
    static constexpr std::size_t width = Adapter::width + distributed_operands::count;

    template <class Source>
    static void append(std::vector<operand>& operands, const Source& source) {
        const std::size_t array = operands.size();
        Adapter::append(operands, source.local());
        numbers_of(source).append(operands, array);
    }
    static auto traced() {
        shifted_view<Split, decltype(Adapter::traced()), kernel_value<std::int64_t>> view{
            Adapter::traced(), traced_extent(), traced_extent()};
        // The reach and the cuts are for the runtime alone.
        traced_extent();
        traced_extent();
        return view;
    }
    ORIME_INLINE static auto native(const kernel_arg* args) {
        return shifted_view<Split, decltype(Adapter::native(args)), std::int64_t>{
            Adapter::native(args), from_bits<std::int64_t>(args[Adapter::width].bits),
            from_bits<std::int64_t>(args[Adapter::width + 1].bits)};
    }
};

template <addressing Kind, int Split, class Adapter>
struct addressed<Kind, shifted_adapter<Split, Adapter>> {
    using type = shifted_adapter<Split, with_addressing<Kind, Adapter>>;
};

} // namespace orime::detail
