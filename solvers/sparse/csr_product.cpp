// CSR, for matrices whose rows differ too much in length for slices.
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

namespace orime::detail {
namespace {

constexpr auto multiply_row = [](auto i, auto start, auto column, auto value, auto x, auto y) {
    auto sum = local(i, value_t<decltype(y)>{0});
    for (auto k : range(start[i], start[i + 1])) sum += value[k] * x[column[k]];
    y[i] = sum;
    return x[i] * sum;
};

} // namespace

template <real T>
product<T> csr_product(const checked_csr<T>& matrix, const device& target) {
    return [rows = device_rows{target, matrix.rows()}, start = copy_to(target, matrix.start()),
            column = copy_to(target, matrix.column()),
            value = copy_to(target, matrix.value())](const array<T>& x, array<T>& y) {
        return rows.with("csr_product", start, column, value, x, y).sum(multiply_row);
    };
}

template product<float> csr_product(const checked_csr<float>&, const device&);
template product<double> csr_product(const checked_csr<double>&, const device&);
template product<double_float> csr_product(const checked_csr<double_float>&, const device&);

} // namespace orime::detail
