// Tells a matrix that is unsymmetric from one that was merely rounded, or whose boundary rows were replaced.
#pragma once

#include <orime/csr.hpp>
#include <orime/detail/share.hpp>

#include <functional>
#include <optional>

namespace orime::detail {

/// Where an entry of the matrix is.
struct matrix_position {
    std::int32_t row;
    std::int32_t column;

    friend auto operator<=>(const matrix_position&, const matrix_position&) = default;
};

using entry_source = std::function<double(matrix_position)>;

/// The processes that share the rows. Each function is collective, and the defaults are those of a process alone.
struct row_owners {
    index_run own;
    /// Evaluates the source at each position, on the rank that owns its row. The positions ascend.
    std::function<std::vector<double>(std::span<const matrix_position>, const entry_source&)> ask =
        [](std::span<const matrix_position>, const entry_source&) { return std::vector<double>(); };
    std::function<std::int64_t(std::int64_t)> sum = [](std::int64_t term) { return term; };
    std::function<void(const std::function<void()>&)> agree = [](const std::function<void()>& check) { check(); };
};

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
