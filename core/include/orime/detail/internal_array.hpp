// An array that a kernel declares: in shared memory for a gang, or private to one iteration.
#pragma once

#include <orime/detail/record_swap.hpp>
#include <orime/detail/views.hpp>
#include <orime/range.hpp>

namespace orime::detail {

/// Records are stored as a struct of arrays, so that neighbouring lanes access neighbouring addresses.
template <element T, std::int64_t Length>
class native_storage {
public:
    using index = std::int64_t;

    [[nodiscard]] ORIME_INLINE decltype(auto) at(index where) {
        if constexpr (number<T>)
            return (storage_[where]);
        else
            return refer<T, 0>(element_at{storage_, where}, cursor<index>{0, 0});
    }

private:
    struct element_at {
        static constexpr bool is_traced = false;
        std::byte* data;
        index where;

        template <class Number, std::size_t Column>
        [[nodiscard]] ORIME_INLINE Number& number(const cursor<index>& inside) const {
            std::byte* first = data + columns_of<T>[Column].packed * Length;
            return static_cast<Number*>(static_cast<void*>(first))[inside.ordinal * Length + where];
        }
    };

    using cell = std::conditional_t<detail::number<T>, T, std::byte>;
    alignas(64) cell storage_[static_cast<std::size_t>(Length * size_of_element<T>.packed) / sizeof(cell)] = {};
};

template <element T, std::int64_t Length>
class traced_storage {
public:
    using index = kernel_value<std::int64_t>;

    /// Declares and zeroes the arrays. sweep(length, f) must call f for every index below the length.
    template <class Sweep>
    traced_storage(parameter_kind kind, const Sweep& sweep) {
        for (const column& own : columns_of<T>) {
            const int array = trace::internal_array(kind, own.type, own.count * Length);
            if (first_array_ < 0) first_array_ = array;
            sweep(own.count * Length,
                  [&](const index& k) { trace::write(trace::element(array, k.id()), trace::constant(own.type, 0)); });
        }
    }

    [[nodiscard]] decltype(auto) at(const index& where) const {
        return refer<T, 0>(element_at{first_array_, where.id()}, cursor<std::int64_t>{0, 0});
    }

private:
    struct element_at {
        static constexpr bool is_traced = true;
        int first_array;
        value_id where;
        value_id copied = no_value; ///< In a copy of a record, this is its trace::copy_point.

        template <class Number, std::size_t Column, class Index>
        [[nodiscard]] kernel_value<Number>& number(const cursor<Index>& inside) const {
            const index position(defined_by{where});
            const index cell = columns_of<T>[Column].count == 1 ? position : inside.ordinal * Length + position;
            return traced_reference<Number>(trace::element(first_array + int{Column}, cell.id()), copied);
        }
    };

    int first_array_ = -1;
};

template <element T, bool Traced, std::int64_t... Extents>
class internal_array {
    static constexpr std::int64_t length = (Extents * ...);
    using storage_type = std::conditional_t<Traced, traced_storage<T, length>, native_storage<T, length>>;
    using index = typename storage_type::index;

public:
    using kernel_element = T;
    using is_view = void;

    ORIME_INLINE internal_array() {} // NOLINT(modernize-use-equals-default): the storage would be zeroed twice.
    template <class Sweep>
    internal_array(parameter_kind kind, const Sweep& sweep) : storage_(kind, sweep) {}
    ORIME_REFUSE("a shared or local array cannot be copied: bind it with auto&") internal_array(const internal_array&);
    internal_array& operator=(const internal_array&) = delete;

    template <kernel_integer Index>
    ORIME_INLINE decltype(auto) operator[](Index i) const {
        return (*this)(i);
    }

    template <kernel_integer... Indices>
    ORIME_INLINE decltype(auto) operator()(Indices... indices) const {
        static_assert(sizeof...(Indices) == sizeof...(Extents), "give one index for each dimension, as in tile(i, j)");
        return storage_.at(flatten<Extents...>(index(convert<std::int64_t>(indices))...));
    }

    static constexpr std::int64_t size() { return length; }
    static constexpr std::int64_t extent(int dimension) {
        constexpr std::int64_t all[] = {Extents...};
        return dimension >= 0 && dimension < int{sizeof...(Extents)} ? all[dimension] : 1;
    }

private:
    template <std::int64_t Slowest, std::int64_t... Rest>
    ORIME_INLINE static index flatten(const index& slowest, const auto&... rest) {
        if constexpr (sizeof...(Rest) == 0)
            return slowest;
        else
            return slowest * (Rest * ...) + flatten<Rest...>(rest...);
    }

    mutable storage_type storage_;
};

} // namespace orime::detail
