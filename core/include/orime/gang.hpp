/// \file
/// Memory and variables for the cooperating lanes of a gang, which orime::loop_builder::gangs() starts.
///
/// A gang's steps are nested loops, because on a CPU one thread runs all lanes and cannot stop at a barrier.
#pragma once

#include <orime/detail/internal_array.hpp>
#include <orime/detail/native_variants.hpp>
#include <orime/op.hpp>

namespace orime {
namespace detail {

enum class lane_form { traced, vectorised, ordered };

/// In a reduction over lanes, this many lanes each reduce a part of the values, and their results are combined in
/// order.
inline constexpr std::int64_t joining_lanes = 16;

/// The number of lanes in each dimension, or 0 where it is known only at the launch.
template <std::int64_t... Lanes>
struct gang_shape {
    static constexpr int rank = sizeof...(Lanes);
    static constexpr std::array<std::int64_t, sizeof...(Lanes)> known{Lanes...};
    static constexpr bool is_known = ((Lanes > 0) && ...);
    static constexpr auto most_lanes = static_cast<std::size_t>(
        std::min<std::int64_t>(((Lanes > 0 ? Lanes : max_gang_lanes) * ... * 1), max_gang_lanes));
};

/// A gang or, with IsWorker, one row of it. The comment of loop_builder::gangs lists the members that users call.
template <class Shape, lane_form Form, bool IsWorker = false>
class team {
public:
    using shape = Shape;
    static constexpr bool is_traced = Form == lane_form::traced;
    static constexpr int rank = Shape::rank;
    using index = std::conditional_t<is_traced, kernel_value<std::int64_t>, std::int64_t>;
    using indices = std::array<index, std::size_t{rank}>;

    ORIME_INLINE team(const indices& extents, const index& first_lane) : extents_(extents), first_lane_(first_lane) {}

    /// Returns the number of lanes in a dimension, or 1 if there is no such dimension.
    [[nodiscard]] ORIME_INLINE index extent(int dimension) const {
        return dimension >= 0 && dimension < rank ? extents_[static_cast<std::size_t>(dimension)] : index(1);
    }
    /// Returns the number of lanes.
    [[nodiscard]] ORIME_INLINE index size() const { return extent(0) * extent(1) * extent(2); }

    /// Calls `body` with each lane's indices, and ends as if in a barrier. Lanes must not depend on each other.
    template <class Body>
    ORIME_INLINE void each(const Body& body) const {
        if constexpr (is_traced) {
            for (trace::body lanes(IsWorker ? opcode::each_worker_lane : opcode::each_lane); lanes.next();)
                call_traced(body, std::make_index_sequence<std::size_t{rank}>{});
        } else {
            call_native(body);
        }
    }

    /// Calls body(worker, row) for each row of a gang with two dimensions. A worker is like a gang of its own.
    template <class Body>
    ORIME_INLINE void workers(const Body& body) const {
        static_assert(rank == 2, "workers are the rows of a gang with two dimensions: write .gangs(workers, lanes)");
        const auto call = [&](const index& row) ORIME_INLINE {
            const team<gang_shape<Shape::known.back()>, Form, true> worker({extent(1)}, row * extent(1));
            body(worker, index(row));
        };
        if constexpr (is_traced)
            for (trace::body rows(opcode::each_worker); rows.next();) call(index(defined_by{trace::gang_lane(1)}));
        else
            for (index row = 0; row < extent(0); ++row) call(row);
    }

    /// These reduce the numbers that `body` returns for the lanes. Integers are summed in 64 bits, and a NaN spreads.
    template <class Body>
    ORIME_INLINE auto sum(const Body& body) const {
        return reduce<sum_operation>(body);
    }
    template <class Body>
    ORIME_INLINE auto min(const Body& body) const {
        return reduce<min_operation>(body);
    }
    template <class Body>
    ORIME_INLINE auto max(const Body& body) const {
        return reduce<max_operation>(body);
    }

    /// Returns a lane's position among all lanes, with the last dimension varying fastest.
    [[nodiscard]] ORIME_INLINE index position_of(const indices& lane) const {
        index position = lane[0];
        for (std::size_t d = 1; d < lane.size(); ++d) position = position * extents_[d] + lane[d];
        return position;
    }

private:
    template <class Body, std::size_t... D>
    static auto call_traced(const Body& body, std::index_sequence<D...>) {
        const index lane[] = {index(defined_by{trace::gang_lane(rank - 1 - int{D})})...};
        return body(index(lane[D])...);
    }

    template <class Body, class... Outer>
    ORIME_INLINE void call_native(const Body& body, Outer... outer) const {
        const index count = extents_[sizeof...(Outer)];
        if constexpr (sizeof...(Outer) + 1 < rank)
            for (index k = 0; k < count; ++k) call_native(body, outer..., k);
        else
            independent_loop<Form == lane_form::vectorised>(
                count, [&](index k) ORIME_INLINE { inlined_call(body, index{outer}..., index{k}); });
    }

    template <class Operation, class Body>
    ORIME_INLINE auto reduce(const Body& body) const {
        using given = plain<decltype(std::apply(body, std::declval<indices>()))>;
        static_assert(number<given>, "a reduction over lanes takes a number from each");
        using result = decltype(Operation{}.template identity<given>());
        if constexpr (is_traced)
            return reduce_traced<Operation>(body, Operation{}.template identity<given>());
        else
            return reduce_native<Operation, result>(body, Operation{}.template identity<given>());
    }

    template <class Operation, class T, class Body>
    kernel_value<T> reduce_traced(const Body& body, T identity) const {
        const int array = trace::internal_array(parameter_kind::shared, type_of<T>, 0);
        const auto value = [&](const index& k) -> kernel_value<T>& {
            return traced_reference<T>(trace::element(array, (first_lane_ + k).id()));
        };
        each([&](auto... lane) {
            const kernel_value<T> own = body(index(lane)...);
            value(position_of({lane...})) = own;
        });
        each([&](auto... lane) {
            const index own = position_of({lane...});
            when(own < joining_lanes, [&] {
                kernel_value<T> share = identity;
                for (const auto k : range(own, size(), joining_lanes)) share = Operation::combine(share, value(k));
                value(own) = share;
            });
        });
        kernel_value<T> total = identity;
        for (const auto k : range(0, orime::min(size(), joining_lanes))) total = Operation::combine(total, value(k));
        return total;
    }

    template <class Operation, class T, class Body>
    ORIME_INLINE T reduce_native(const Body& body, T identity) const {
        T values[Shape::most_lanes];
        each([&](auto... lane)
                 ORIME_INLINE { values[position_of({lane...})] = static_cast<T>(inlined_call(body, index{lane}...)); });
        T shares[joining_lanes];
        for (T& share : shares) share = identity;
        for (index first = 0; first < size(); first += joining_lanes)
            for (index k = 0; k < orime::min(size() - first, joining_lanes); ++k)
                shares[k] = Operation::combine(shares[k], values[first + k]);
        T total = identity;
        for (index k = 0; k < orime::min(size(), joining_lanes); ++k) total = Operation::combine(total, shares[k]);
        return total;
    }

    indices extents_;
    index first_lane_;
};

template <class T>
inline constexpr bool is_team = false;
template <class Shape, lane_form Form, bool IsWorker>
inline constexpr bool is_team<team<Shape, Form, IsWorker>> = true;

template <class T>
concept gang_or_worker = is_team<T>;

/// Maps a lane's indices to its position. The specialisation for a known shape is empty, for two reasons. An extent
/// that is read from memory turns a vector load into a gather. And a cache line between two per_lane arrays can put a
/// load 4 KiB from a recent store, which stalls it.
template <gang_or_worker Team>
struct lane_order {
    Team lanes;

    [[nodiscard]] ORIME_INLINE auto position_of(const typename Team::indices& lane) const {
        return lanes.position_of(lane);
    }
};
template <gang_or_worker Team>
    requires(Team::rank == 1 || Team::shape::is_known)
struct lane_order<Team> {
    ORIME_INLINE explicit lane_order(const Team& /*lanes*/) {}

    [[nodiscard]] ORIME_INLINE auto position_of(const typename Team::indices& lane) const {
        auto position = lane[0];
        for (std::size_t d = 1; d < lane.size(); ++d) position = position * Team::shape::known[d] + lane[d];
        return position;
    }
};

/// The result of orime::per_lane. While tracing it is one variable, because on a GPU it is one register.
template <element T, gang_or_worker Team>
class lane_values {
    using index = typename Team::index;
    using storage = std::conditional_t<Team::is_traced, traced_t<T>, T[Team::shape::most_lanes]>;

public:
    using kernel_element = T;
    using is_view = void;

    template <class Initial>
    ORIME_INLINE lane_values(const Team& lanes, const Initial& initial) : order_{lanes} {
        if constexpr (Team::is_traced) {
            for_each_number<T>([](auto, const auto& variable) { trace::mark_per_lane(variable.id()); }, values_);
            assign_numbers<T>(values_, initial);
        } else {
            for (index k = 0; k < lanes.size(); ++k) assign_numbers<T>(values_[k], initial);
        }
    }
    ORIME_REFUSE("a per_lane value cannot be copied: bind it with auto&") lane_values(const lane_values&);
    lane_values& operator=(const lane_values&) = delete;

    template <kernel_integer Index>
    ORIME_INLINE decltype(auto) operator[](Index lane) const {
        return (*this)(lane);
    }

    template <kernel_integer... Indices>
    ORIME_INLINE decltype(auto) operator()(Indices... lane) const {
        static_assert(sizeof...(Indices) == Team::rank, "give the lane's index in each dimension, as in sum(i, j)");
        if constexpr (Team::is_traced) {
            int dimension = Team::rank;
            for (const value_id given : {id_as<std::int64_t>(lane)...})
                trace::emit(opcode::own_lane, number_type::boolean, given, id_as<int>(--dimension));
            return (values_);
        } else {
            return (values_[order_.position_of({convert<index>(lane)...})]);
        }
    }

private:
    [[no_unique_address]] lane_order<Team> order_;
    alignas(64) mutable storage values_;
};

} // namespace detail

/// Makes a zeroed array of numbers or records that all lanes of the gang can reach, like CUDA's `__shared__`. Index it
/// as `tile[k]` or `tile(i, j)`. It cannot be copied, so pass it on as `auto&`.
/// \code
/// orime::loop(n / 256).gangs(256).with(x, y).run([](auto gang, auto t, auto x, auto y) {
///     auto tile = orime::shared<double, 256>(gang);
///     gang.each([&](auto lane) { tile[lane] = x[t * 256 + lane]; });
///     gang.each([&](auto lane) { y[t * 256 + lane] = tile[255 - lane]; });
/// });
/// \endcode
/// \throws input_error at the launch, if a gang's shared arrays exceed device_properties::max_shared_bytes.
/// \throws kernel_error at the launch, if it is called inside `each`.
template <detail::element T, std::int64_t... Extents, class Shape, detail::lane_form Form>
    requires(sizeof...(Extents) > 0 && ((Extents > 0) && ...))
ORIME_INLINE inline detail::internal_array<T, Form == detail::lane_form::traced, Extents...>
shared(const detail::team<Shape, Form>& gang) {
    if constexpr (Form == detail::lane_form::traced) {
        return {detail::parameter_kind::shared, [&](std::int64_t length, const auto& f) {
                    gang.each([&](auto... lane) {
                        for (const auto k : range(gang.position_of({lane...}), length, gang.size())) f(k);
                    });
                }};
    } else {
        return {};
    }
}

/// Makes a variable for each lane of a gang or a worker, which lasts from one `each` to the next. A lane reaches only
/// its own, as `sum[lane]` or `sum(i, j)`. It cannot be copied, so pass it on as `auto&`.
/// \throws kernel_error at the launch, if it is indexed with anything but the lane's own indices.
template <detail::gang_or_worker Team, class Initial>
    requires(detail::kernel_number<Initial> || detail::kernel_record<Initial>)
ORIME_INLINE inline detail::lane_values<value_t<Initial>, Team> per_lane(const Team& lanes, Initial initial) {
    return {lanes, initial};
}

} // namespace orime
