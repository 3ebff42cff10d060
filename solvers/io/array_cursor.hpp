// Where the values of an array belong: down each column, from the diagonal if only one triangle is stored.
#pragma once

#include "solvers/io/entry_list.hpp"
#include "solvers/io/header.hpp"

namespace orime::detail {

class array_cursor {
public:
    explicit array_cursor(const matrix_header& header) : header_(&header), row_(first_row(0)) {}

    /// The array must have that many values left.
    void skip(std::int64_t count) {
        for (row_ += count; row_ >= header_->rows && column_ + 1 < header_->columns && count > 0;)
            row_ += first_row(++column_) - header_->rows;
    }

    void place(std::span<matrix_entry> entries) {
        for (matrix_entry& entry : entries) {
            entry.row = static_cast<std::int32_t>(row_);
            entry.column = static_cast<std::int32_t>(column_);
            skip(1);
        }
    }

private:
    [[nodiscard]] std::int64_t first_row(std::int64_t column) const {
        if (header_->symmetry == matrix_symmetry::general) return 0;
        return header_->symmetry == matrix_symmetry::skew ? column + 1 : column;
    }

    const matrix_header* header_;
    std::int64_t row_;
    std::int64_t column_ = 0;
};

} // namespace orime::detail
