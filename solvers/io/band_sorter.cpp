// A radix sort by column, which a file sorted by row or by column does not need, and then a counting sort by row.
#include "solvers/io/band_sorter.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace orime::detail {
namespace {

void add_up_repeats(csr_matrix& matrix, std::span<std::int64_t> row_ends, std::size_t start) {
    std::int32_t* const column = matrix.column.data();
    double* const value = matrix.value.data();
    auto next = static_cast<std::int64_t>(start);
    std::int64_t kept = next;
    for (std::int64_t& row_end : row_ends) {
        for (std::int32_t previous = -1; next < row_end; ++next) {
            if (column[next] == previous) {
                value[kept - 1] += value[next];
            } else {
                column[kept] = previous = column[next];
                value[kept++] = value[next];
            }
        }
        row_end = kept;
    }
}

} // namespace

std::span<matrix_entry> band_sorter::input_buffer(std::size_t count) {
    if (count > nonzeros_.capacity()) nonzeros_ = std::vector<matrix_entry>(); // Growing would copy, and double.
    nonzeros_.resize(count);
    return nonzeros_;
}

void band_sorter::store(csr_matrix& matrix, std::size_t first_row, std::span<std::int64_t> row_ends,
                        std::size_t start) {
    const bool ascending = count_rows(first_row, row_ends);
    if (!ascending) sort_by_column();

    // Each row's cursor goes from its start to its end.
    std::exclusive_scan(row_ends.begin(), row_ends.end(), row_ends.begin(), static_cast<std::int64_t>(start));
    for (const auto& [row, column, value] : nonzeros_) {
        const auto place = static_cast<std::size_t>(row_ends[static_cast<std::size_t>(row) - first_row]++);
        matrix.column[place] = column;
        matrix.value[place] = value;
    }
    if (!ascending) add_up_repeats(matrix, row_ends, start);
}

// Also tells whether the columns of every row ascend already, with no repeat.
bool band_sorter::count_rows(std::size_t first_row, std::span<std::int64_t> counts) {
    last_column_.assign(counts.size(), -1);
    bool ascending = true;
    for (const matrix_entry& entry : nonzeros_) {
        const std::size_t row = static_cast<std::size_t>(entry.row) - first_row;
        ++counts[row];
        ascending &= entry.column > last_column_[row];
        last_column_[row] = entry.column;
    }
    return ascending;
}

void band_sorter::sort_by_column() {
    constexpr int most_digit_bits = 12;
    std::int32_t least = std::numeric_limits<std::int32_t>::max();
    std::int32_t greatest = 0;
    for (const matrix_entry& entry : nonzeros_) {
        least = std::min(least, entry.column);
        greatest = std::max(greatest, entry.column);
    }
    const auto bits = static_cast<int>(std::bit_width(static_cast<unsigned>(greatest - least) | 1U));
    const int passes = (bits + most_digit_bits - 1) / most_digit_bits;
    const int digit_bits = (bits + passes - 1) / passes;

    spare_.resize(nonzeros_.size());
    for (int shift = 0; shift < bits; shift += digit_bits) {
        const auto digit = [=](const matrix_entry& entry) {
            return static_cast<std::size_t>((entry.column - least) >> shift & ((1 << digit_bits) - 1));
        };
        digit_offsets_.assign(std::size_t{1} << digit_bits, 0);
        for (const matrix_entry& entry : nonzeros_) ++digit_offsets_[digit(entry)];
        std::exclusive_scan(digit_offsets_.begin(), digit_offsets_.end(), digit_offsets_.begin(), std::size_t{0});
        for (const matrix_entry& entry : nonzeros_) spare_[digit_offsets_[digit(entry)]++] = entry;
        nonzeros_.swap(spare_);
    }
}

} // namespace orime::detail
