// The ranks that work together, and this rank's device.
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

namespace mpi {

/// A handle to a duplicate of the user's communicator, so Orime's messages never meet theirs.
class communicator {
public:
    /// Collective. It initialises MPI if the program has not, and then finalises it at exit.
    /// `device` takes the place of ORIME_DEVICE.
    explicit communicator(MPI_Comm given = MPI_COMM_WORLD, std::string_view device = {});

    [[nodiscard]] int rank() const;
    [[nodiscard]] int size() const;
    [[nodiscard]] MPI_Comm native() const;

    /// Unless its name has a number, the ranks of a node take the devices of that backend and kind in turn.
    [[nodiscard]] orime::device device() const;

    /// Collective. If `work` throws on any rank, this throws the error of the lowest such rank on all.
    void agree(const std::function<void()>& work) const;

private:
    friend struct detail::communicator_state;
    std::shared_ptr<detail::communicator_state> state_;
};

} // namespace mpi
} // namespace orime
