// The user's CSR arrays, checked, and in the one form that every format is built from.
#pragma once

#include <orime/csr.hpp>
#include <orime/double_float.hpp>

namespace orime::detail {

/// Columns ascend within a row. It borrows the user's columns and values where they are already in this form.
template <real T>
class checked_csr {
public:
    /// Throws input_error that says which entry is wrong.
    explicit checked_csr(const csr_view<T>& given);
    checked_csr(const checked_csr&) = delete;
    checked_csr& operator=(const checked_csr&) = delete;

    [[nodiscard]] std::int64_t rows() const { return std::ssize(start_) - 1; }
    [[nodiscard]] std::span<const std::int64_t> start() const { return start_; }
    [[nodiscard]] std::span<const std::int32_t> column() const { return column_; }
    [[nodiscard]] std::span<const T> value() const { return value_; }
    [[nodiscard]] std::span<const T> diagonal() const { return diagonal_; }

private:
    template <class Index>
    void take_entries(std::span<const Index> columns);
    void sort_rows();

    std::vector<std::int64_t> start_;
    std::span<const std::int32_t> column_;
    std::span<const T> value_;
    std::vector<T> diagonal_;
    std::vector<std::int32_t> own_column_;
    std::vector<T> own_value_;
};

extern template class checked_csr<float>;
extern template class checked_csr<double>;
extern template class checked_csr<double_float>;

} // namespace orime::detail
