/// \file
/// A loop whose iterations are spread over the ranks.
#pragma once

#include <orime/mpi/array.hpp>

namespace orime {
namespace detail {

template <class T>
concept halo_array = requires(T& data) { origin_of(data); };

[[nodiscard]] loop_request request_over(const distribution& where, std::vector<std::shared_ptr<storage>> named);

} // namespace detail

namespace mpi {

/// Starts a loop over the points of a grid or over sparse_rows, like orime::loop(). Its launch is collective.
///
/// Each rank runs its own iterations, with the indices of the whole, and a reduction gives its result to all ranks. The
/// faces, edges and corners that the kernel reads are exchanged while the iterations that need none run. If you name
/// `refreshed` arrays, only their halos are exchanged. The loop takes no gangs, scan or sequential order.
/// \code
/// const orime::mpi::communicator world;
/// const orime::mpi::grid line(world, orime::shape(n), {.halo = 1, .border = 1});
/// orime::mpi::array<double> u(line), next(line);
/// orime::mpi::loop(line).run([&](int i) { next[i] = (u[i - 1] + u[i + 1]) / 2; });
/// \endcode
/// \throws input_error if an array belongs to another domain. The launch throws it if the kernel reads a halo that is
/// out of date, or if its indices alone show a read beyond the halo or a write at another point than its own.
template <int Rank, detail::halo_array... Arrays>
auto loop(const detail::domain<Rank>& where, Arrays&... refreshed) {
    const detail::distribution& known = *distribution_of(where);
    (detail::require_same_domain(known, *distribution_of(refreshed), "mpi::loop"), ...);
    return loop_builder<detail::index_space<Rank, false>, detail::gang_shape<>>(
        detail::request_over(known, {detail::access::storage_of(refreshed.local())...}));
}

} // namespace mpi
} // namespace orime
