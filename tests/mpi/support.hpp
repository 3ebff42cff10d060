// Teams of several sizes within one launch, and a count of what goes through MPI.
#pragma once

#include "tests/core/support.hpp"

#include <orime/mpi.hpp>

#include <functional>

namespace mpi_test {

using namespace core_test;
namespace mpi = orime::mpi;

/// Calls `test` on the first 1, 2 and 3 ranks in reverse order, and on all.
void for_each_team(const std::function<void(const mpi::communicator&)>& test);

struct reduction_traffic {
    int64_t calls = 0;
    int64_t bytes = 0;
};

/// Of MPI_Allreduce, since the last call.
reduction_traffic take_traffic();

template <class T>
std::vector<T> own_part(const std::vector<T>& whole, const mpi::partition& rows) {
    return {whole.begin() + rows.first(), whole.begin() + rows.last()};
}

/// This rank's rows of a matrix in CSR.
template <class Matrix>
Matrix own_rows(const Matrix& whole, const mpi::partition& rows) {
    const int first = whole.start[static_cast<size_t>(rows.first())],
              last = whole.start[static_cast<size_t>(rows.last())];
    Matrix own{{whole.start.begin() + rows.first(), whole.start.begin() + rows.last() + 1},
               {whole.column.begin() + first, whole.column.begin() + last},
               {whole.value.begin() + first, whole.value.begin() + last}};
    for (int& start : own.start) start -= first;
    return own;
}

} // namespace mpi_test
