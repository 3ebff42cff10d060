// Puts the nonzeros of a band of neighbouring rows in order, and keeps its buffers for the next band.
#pragma once

#include "solvers/io/entry_list.hpp"

#include <orime/csr.hpp>

namespace orime::detail {

class alignas(64) band_sorter {
public:
    /// The caller fills it with the band's nonzeros before store().
    [[nodiscard]] std::span<matrix_entry> input_buffer(std::size_t count);

    /// Writes the columns and values from place `start` on, adding up repeats in their order. `row_ends` is the
    /// band's part of the matrix's row_start, and must be zero.
    void store(csr_matrix& matrix, std::size_t first_row, std::span<std::int64_t> row_ends, std::size_t start);

private:
    bool count_rows(std::size_t first_row, std::span<std::int64_t> counts);
    void sort_by_column();

    std::vector<matrix_entry> nonzeros_;
    std::vector<matrix_entry> spare_;
    std::vector<std::int32_t> last_column_;
    std::vector<std::size_t> digit_offsets_;
};

} // namespace orime::detail
