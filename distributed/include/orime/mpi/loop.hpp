/// \file
/// A loop whose iterations are spread over the ranks.
#pragma once

#include <orime/detail/rank_share.hpp>
#include <orime/mpi/array.hpp>

namespace orime {
namespace detail {

template <class... Arrays>
class exchanging_share : public rank_share {
public:
    explicit exchanging_share(const distribution& where, Arrays&... arrays)
        : rank_share(where.items), arrays_(arrays...) {
        if (sizeof...(Arrays) > 0) interior = where.interior;
        has_halos = where.items.ranks().size() > 1;
        cuts = hash_of_cuts(where);
    }

    void begin_exchange() const override { std::apply(begin_all, arrays_); }
    void end_exchange() const override { std::apply(end_all, arrays_); }
    [[nodiscard]] bool refreshes(const storage& array) const override {
        return std::apply(
            [&](const Arrays&... each) { return (... || (access::storage_of(each.local()).get() == &array)); },
            arrays_);
    }

private:
    static void begin_all(Arrays&... arrays) { (send_halo(arrays), ...); }
    static void end_all(Arrays&... arrays) { (receive_halo(arrays), ...); }

    std::tuple<Arrays&...> arrays_;
};

template <class T>
concept halo_array = requires(T& data) { send_halo(data); };

[[nodiscard]] loop_request request_over(const distribution& where, std::shared_ptr<const loop_share> share);

} // namespace detail

namespace mpi {

/// Starts a loop over the points of a grid or over sparse_rows, like orime::loop(). Its launch is collective.
///
/// Each rank runs its own iterations, with the indices of the whole, and a reduction gives its result to all ranks. The
/// halos of the `refreshed` arrays are exchanged while the iterations that need none run. The loop takes no gangs, scan
/// or sequential order.
/// \code
/// const orime::mpi::communicator world;
/// const orime::mpi::grid line(world, orime::shape(n), {.halo = 1, .border = 1});
/// orime::mpi::array<double> u(line), next(line);
/// orime::mpi::loop(line, u).with(u, next).run([](auto i, auto u, auto next) { next[i] = (u[i - 1] + u[i + 1]) / 2; });
/// \endcode
/// \throws input_error if an array belongs to another domain. The launch throws it if the kernel reads a halo that is
/// out of date, or if its indices alone show a read beyond the halo or a write at another point than its own.
template <int Rank, detail::halo_array... Arrays>
auto loop(const detail::domain<Rank>& where, Arrays&... refreshed) {
    const detail::distribution& known = *distribution_of(where);
    (detail::require_same_domain(known, *distribution_of(refreshed), "mpi::loop"), ...);
    return loop_builder<detail::index_space<Rank, false>, detail::gang_shape<>>(
        detail::request_over(known, std::make_shared<detail::exchanging_share<Arrays...>>(known, refreshed...)));
}

} // namespace mpi
} // namespace orime
