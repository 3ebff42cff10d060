// Tells a matrix that is unsymmetric from one that was merely rounded, or whose boundary rows were replaced.
#pragma once

#include "solvers/sparse/row_owners.hpp"

#include <orime/csr.hpp>

#include <optional>

namespace orime::detail {

struct symmetry_tolerance {
    double rounding;
    double cancellation; ///< An entry that should be zero keeps the error of the terms that made it.
};

inline constexpr symmetry_tolerance fine_tolerance{1e-9, 1e-13}; // One unit in the tenth digit.
inline constexpr symmetry_tolerance coarse_tolerance{1e-5,
                                                     1e-6}; // One in the sixth, the last that printf writes by default.

/// Throws input_error, with the first pair of entries that differ by more than rounding. The arrays hold this
/// process's rows of a square matrix, with finite values and the columns in any order.
///
/// A row with only a diagonal fixes its unknown, so its column may hold anything. If the matrix is symmetric only but
/// for such columns, the result has the diagonal of each own row that is fixed, and zero for the others.
template <real T>
std::optional<std::vector<T>> require_symmetric(std::span<const std::int64_t> start,
                                                std::span<const std::int32_t> column, std::span<const T> value,
                                                const row_owners& comm);

} // namespace orime::detail
