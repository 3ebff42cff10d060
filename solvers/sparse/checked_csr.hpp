// The user's CSR arrays, checked, and in the one form that every format is built from.
#pragma once

#include "solvers/sparse/sparse_pattern.hpp"

#include <orime/array.hpp>
#include <orime/double_float.hpp>

namespace orime::detail {

/// It borrows the user's arrays where they are already in this form.
template <real T>
class checked_csr : public sparse_pattern {
public:
    explicit checked_csr(const csr_view<T>& given, const device& target = {}, bool checks_on_host = false);

    [[nodiscard]] std::span<const T> value() const { return value_; }
    [[nodiscard]] const array<T>& diagonal() const& { return diagonal_; }
    [[nodiscard]] array<T> diagonal() && { return std::move(diagonal_); }

private:
    template <real U>
    friend bool is_symmetric(const checked_csr<U>& matrix);

    void sort_rows();
    void take_diagonal();

    std::span<const T> value_;
    std::vector<T> own_value_;
    std::optional<data_region> value_region_;
    array<T> diagonal_;
    mutable std::optional<bool> is_symmetric_; ///< Both the solver and some formats ask.
};

extern template class checked_csr<float>;
extern template class checked_csr<double>;
extern template class checked_csr<double_float>;

} // namespace orime::detail
