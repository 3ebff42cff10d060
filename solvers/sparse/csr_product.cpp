// CSR, for matrices whose rows differ too much in length for the other formats.
#include "solvers/sparse/csr_arrays.hpp"

namespace orime::detail {

template <real T>
product<T> csr_product(const std::shared_ptr<const csr_arrays<T>>& matrix) {
    return [a = matrix](const array<T>& x, array<T>& y, scalar<T>& x_dot_y) {
        x_dot_y = a->rows.with("csr_product", a->start, a->column, a->value, x, y)
                      .sum([](auto i, auto start, auto column, auto value, auto x, auto y) {
                          const auto is_whole = start[i + 1] - start[i] <= sparse_pattern::longest_whole_row;
                          const auto sum =
                              sum_entries(start[i], select(is_whole, start[i + 1], start[i]), column, value, x);
                          y[i] = sum;
                          return x[i] * sum;
                      });
        return true;
    };
}

template <real T>
std::shared_ptr<const csr_arrays<T>> copy_csr(const checked_csr<T>& matrix) {
    const device& target = matrix.target();
    return std::make_shared<const csr_arrays<T>>(csr_arrays<T>{{target, matrix.rows()},
                                                               copy_to(target, matrix.start()),
                                                               copy_to(target, matrix.column()),
                                                               copy_to(target, matrix.value())});
}

template product<float> csr_product(const std::shared_ptr<const csr_arrays<float>>&);
template product<double> csr_product(const std::shared_ptr<const csr_arrays<double>>&);
template product<double_float> csr_product(const std::shared_ptr<const csr_arrays<double_float>>&);
template std::shared_ptr<const csr_arrays<float>> copy_csr(const checked_csr<float>&);
template std::shared_ptr<const csr_arrays<double>> copy_csr(const checked_csr<double>&);
template std::shared_ptr<const csr_arrays<double_float>> copy_csr(const checked_csr<double_float>&);

} // namespace orime::detail
