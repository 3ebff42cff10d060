/// \file
/// The gang of an ordinary kernel. Its members only mark the code, from which the lifter makes what a traced gang
/// records.
#pragma once

#include <orime/detail/markers.hpp>
#include <orime/gang.hpp>

namespace orime {

/// A gang, or one worker of it, as an ordinary kernel takes it. The comment of loop_builder::gangs() lists its members.
/// \code
/// orime::loop(n / 256).gangs(256).run([&](orime::gang g, int t) {
///     auto tile = orime::shared<double, 256>(g);
///     g.each([&](int lane) { tile[lane] = x[t * 256 + lane]; });
///     g.each([&](int lane) { y[t * 256 + lane] = tile[255 - lane]; });
/// });
/// \endcode
class gang {
public:
    /// \private
    template <std::int64_t... Lanes>
    explicit gang(detail::gang_shape<Lanes...> /*shape*/) : rank_(sizeof...(Lanes)) {
        int dimension = 0;
        ((extents_[dimension] = Lanes > 0 ? Lanes : detail::orime_gang_extent(dimension), ++dimension), ...);
    }

    /// Returns the number of lanes in a dimension, or 1 if there is no such dimension.
    [[nodiscard]] std::int64_t extent(int dimension) const {
        return dimension == 0 ? extents_[0] : dimension == 1 ? extents_[1] : dimension == 2 ? extents_[2] : 1;
    }
    /// Returns the number of lanes.
    [[nodiscard]] std::int64_t size() const { return extents_[0] * extents_[1] * extents_[2]; }

    /// Calls `body` with each lane's indices, and ends as if in a barrier. Lanes must not depend on each other.
    template <class Body>
    void each(const Body& body) const {
        each_position([&](std::int64_t /*position*/) { call(body); });
    }

    /// Calls body(worker, row) for each row of a gang with two dimensions. A worker is like a gang of its own.
    template <class Body>
    void workers(const Body& body) const {
        if (rank_ != 2) detail::orime_refuse("workers are the rows of a gang with two dimensions");
        while (detail::orime_next_lane(detail::opcode::each_worker)) call_worker(body);
    }

    ///@{
    /// Reduces the numbers that `body` returns for the lanes. Integers are summed in 64 bits, and a NaN spreads.
    template <class Body>
    auto sum(const Body& body) const {
        return reduce<detail::sum_operation>(body);
    }
    template <class Body>
    auto min(const Body& body) const {
        return reduce<detail::min_operation>(body);
    }
    template <class Body>
    auto max(const Body& body) const {
        return reduce<detail::max_operation>(body);
    }
    ///@}

    /// \private
    template <class Body>
    void each_position(const Body& body) const {
        while (detail::orime_next_lane(is_worker_ ? detail::opcode::each_worker_lane : detail::opcode::each_lane)) {
            std::int64_t position = detail::orime_lane(0);
            if (rank_ == 2) position += detail::orime_lane(1) * extents_[1];
            if (rank_ == 3) position += (detail::orime_lane(2) * extents_[1] + detail::orime_lane(1)) * extents_[2];
            body(position);
        }
    }

private:
    /// A lane's index fits in any integer that the body takes, and the lifter knows that it does.
    static int lane(int dimension) { return static_cast<int>(detail::orime_lane(dimension)); }

    template <class Body>
    decltype(auto) call(const Body& body) const {
        constexpr int rank = std::is_invocable_v<const Body&, int>        ? 1
                             : std::is_invocable_v<const Body&, int, int> ? 2
                                                                          : 3;
        if (rank != rank_) detail::orime_refuse("the lambda must take one index for each dimension of the gang");
        if constexpr (rank == 1)
            return body(lane(0));
        else if constexpr (rank == 2)
            return body(lane(1), lane(0));
        else
            return body(lane(2), lane(1), lane(0));
    }

    /// The lifter gives each worker its own copy of what a function inside the loop declares.
    template <class Body>
    void call_worker(const Body& body) const {
        gang worker = *this;
        worker.rank_ = 1;
        worker.is_worker_ = true;
        worker.extents_[0] = std::exchange(worker.extents_[1], 1);
        worker.first_lane_ = detail::orime_lane(1) * extents_[1];
        body(std::as_const(worker), lane(1));
    }

    /// The order is that of a traced gang.
    template <class Operation, class Body>
    auto reduce(const Body& body) const {
        using given = std::remove_cvref_t<decltype(call(body))>;
        static_assert(detail::number<given>, "a reduction over lanes takes a number from each");
        const auto identity = Operation{}.template identity<given>();
        using type = std::remove_const_t<decltype(identity)>;
        type* values = static_cast<type*>(detail::orime_shared(detail::witness_of<type>(), 0)) + first_lane_;
        each_position([&](std::int64_t own) { values[own] = static_cast<type>(call(body)); });
        each_position([&](std::int64_t own) {
            if (own >= detail::joining_lanes) return;
            type share = identity;
            for (std::int64_t k = own; k < size(); k += detail::joining_lanes)
                share = Operation::combine(share, values[k]);
            values[own] = share;
        });
        type total = identity;
        const std::int64_t shares = size() < detail::joining_lanes ? size() : detail::joining_lanes;
        for (std::int64_t k = 0; k < shares; ++k) total = Operation::combine(total, values[k]);
        return total;
    }

    std::int64_t extents_[3] = {1, 1, 1};
    std::int64_t first_lane_ = 0;
    int rank_;
    bool is_worker_ = false;
};

namespace detail {

/// The result of orime::shared in an ordinary kernel.
template <class T, std::int64_t... Extents>
class shared_elements {
public:
    explicit shared_elements(const gang& lanes) : data_(static_cast<T*>(orime_shared(witness_of<T>(), size()))) {
        lanes.each_position([&](std::int64_t own) {
            for (std::int64_t k = own; k < size(); k += lanes.size())
                std::memset(static_cast<void*>(data_ + k), 0, sizeof(T));
        });
    }
    ORIME_REFUSE("a shared array cannot be copied: bind it with auto&") shared_elements(const shared_elements&);
    shared_elements& operator=(const shared_elements&) = delete;

    T& operator[](std::int64_t k) const { return (*this)(k); }
    template <integer... Indices>
    T& operator()(Indices... indices) const {
        static_assert(sizeof...(Indices) == sizeof...(Extents), "give one index for each dimension, as in tile(i, j)");
        std::int64_t position = 0;
        ((position = position * Extents + static_cast<std::int64_t>(indices)), ...);
        return data_[position];
    }
    static constexpr std::int64_t size() { return (Extents * ...); }

private:
    T* data_;
};

/// The result of orime::per_lane in an ordinary kernel.
template <class T>
class own_value {
public:
    explicit own_value(const T& initial) : value_(::new(orime_per_lane(witness_of<T>())) T(initial)) {}
    ORIME_REFUSE("a per_lane value cannot be copied: bind it with auto&") own_value(const own_value&);
    own_value& operator=(const own_value&) = delete;

    T& operator[](std::int64_t lane) const { return (*this)(lane); }
    template <integer... Indices>
    T& operator()(Indices... lane) const {
        int dimension = sizeof...(Indices);
        (orime_own_lane(static_cast<std::int64_t>(lane), --dimension), ...);
        return *value_;
    }

private:
    T* value_;
};

} // namespace detail

/// Makes a zeroed array that all lanes of an ordinary kernel's gang can reach, like CUDA's `__shared__`.
template <class T, std::int64_t... Extents>
    requires(std::is_trivially_destructible_v<T> && sizeof...(Extents) > 0 && ((Extents > 0) && ...))
detail::shared_elements<T, Extents...> shared(const gang& lanes) {
    return detail::shared_elements<T, Extents...>(lanes);
}

/// Makes a variable for each lane of an ordinary kernel's gang, which lasts from one `each` to the next.
template <class T>
    requires std::is_trivially_destructible_v<T>
detail::own_value<T> per_lane(const gang& /*lanes*/, const T& initial) {
    return detail::own_value<T>(initial);
}

} // namespace orime
