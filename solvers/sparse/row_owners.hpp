// How a check of the matrix reaches the rows that other processes own.
#pragma once

#include <orime/detail/share.hpp>

#include <functional>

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

} // namespace orime::detail
