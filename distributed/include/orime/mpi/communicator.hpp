/// \file
/// The ranks that work together, and this rank's device.
#pragma once

#include <orime/device.hpp>

#include <mpi.h>

#include <functional>
#include <memory>
#include <string_view>

namespace orime {
namespace detail {
struct communicator_state;
} // namespace detail

/// Loops and CG over MPI ranks, with the bits that they have on one device. All ranks must make a call that is marked
/// collective, and bad input to it throws the same error on all of them.
namespace mpi {

/// A handle to a duplicate of an MPI communicator, so that Orime's messages never mix with yours. One thread at a time
/// may use it.
class communicator {
public:
    /// Duplicates `given`. Collective. If the program has not initialised MPI, this does, and finalises it when the
    /// program exits with status 0. `device` is a device's name, which takes the place of `ORIME_DEVICE`.
    /// \throws input_error if `given` is `MPI_COMM_NULL`, or if MPI has been finalised.
    explicit communicator(MPI_Comm given = MPI_COMM_WORLD, std::string_view device = {});

    /// Returns this process's rank.
    [[nodiscard]] int rank() const;
    /// Returns the number of ranks.
    [[nodiscard]] int size() const;
    /// Returns the duplicate.
    [[nodiscard]] MPI_Comm native() const;

    /// Returns this rank's device, on which its mpi::loop() calls and solvers run. Unless the device's name has a
    /// number, the ranks of a node take that backend's devices of the same kind in turn. It throws as orime::device's
    /// constructors do.
    [[nodiscard]] orime::device device() const;

    /// Calls `work` on each rank. Collective. If it throws on any rank, all ranks throw the error of the lowest such
    /// rank.
    void agree(const std::function<void()>& work) const;

private:
    friend struct detail::communicator_state;
    std::shared_ptr<detail::communicator_state> state_;
};

} // namespace mpi
} // namespace orime
