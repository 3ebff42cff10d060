#include "default_rhs.hpp"

#include "core/support/thread_pool.hpp"
#include "solvers/io/large_vectors.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace orime::command {

std::vector<double> default_rhs(std::string_view name, const csr_matrix& matrix, ranks& comm) {
    // These are relative to the sum of a row's magnitudes: the noise of doubles, and that of a file with six digits.
    constexpr double noise = 1e-14, coarse_noise = 1e-5;
    std::vector<double> b = detail::zeros<double>(static_cast<std::size_t>(matrix.rows));
    std::atomic<std::int64_t> all_positive = 0, all_negative = 0, all_large = 0;
    const auto sum_rows = [&](std::size_t first, std::size_t last) {
        std::int64_t positive = 0, negative = 0, large = 0;
        for (std::size_t row = first; row < last; ++row) {
            double sum = 0, size = 0;
            for (const double value : std::span(matrix.value.begin() + matrix.row_start[row],
                                                matrix.value.begin() + matrix.row_start[row + 1])) {
                sum += value;
                size += std::abs(value);
            }
            if (!std::isfinite(sum))
                throw input_error(fmt::format("{}: the default right-hand side, A times ones, overflows in row {}; "
                                              "give one with --rhs",
                                              name, static_cast<std::size_t>(comm.rows().first) + row + 1));
            b[row] = sum;
            size = std::min(size, std::numeric_limits<double>::max());
            if (std::abs(sum) > noise * size) ++(sum > 0 ? positive : negative);
            if (std::abs(sum) > coarse_noise * size) ++large;
        }
        all_positive += positive;
        all_negative += negative;
        all_large += large;
    };
    comm.agree([&] { detail::run_in_chunks(b.size(), matrix.value.size(), sum_rows); });

    // Small sums of one sign are a shift of the diagonal, and those of both are rounding.
    const std::int64_t positive = comm.sum(all_positive), negative = comm.sum(all_negative);
    if (comm.sum(all_large) == 0 && comm.global_rows() > 0 &&
        8 * std::min(positive, negative) >= std::max(positive, negative))
        throw input_error(fmt::format("{}: the rows sum to zero, so the matrix is singular, and the default right-hand "
                                      "side, A times ones, is zero or rounding noise; give one with --rhs",
                                      name));
    return b;
}

} // namespace orime::command
