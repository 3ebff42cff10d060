// The solver's own copy of a matrix in CSR, and the products that use it.
#pragma once

#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

#include <memory>

namespace orime::detail {

template <real T>
struct csr_arrays {
    device_rows rows;
    array<std::int64_t> start;
    array<std::int32_t> column;
    array<T> value;
};

template <real T>
std::shared_ptr<const csr_arrays<T>> copy_csr(const checked_csr<T>& matrix);

auto sum_entries(auto first, auto last, auto column, auto value, auto x) {
    auto sum = local(first, value_t<decltype(x)>{0});
    for (auto k : range(first, last)) sum += value[k] * x[column[k]];
    return sum;
}

/// Treats long rows as empty.
template <real T>
product<T> csr_product(const std::shared_ptr<const csr_arrays<T>>& matrix);

/// Completes a product that treats long rows as empty.
template <real T>
product<T> add_long_rows(product<T> of_short_rows, const sparse_pattern& pattern,
                         const std::shared_ptr<const csr_arrays<T>>& matrix);

} // namespace orime::detail
