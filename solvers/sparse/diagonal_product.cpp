// Diagonals for a GPU: one lane sums each row.
#include "solvers/sparse/diagonal_arrays.hpp"
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

namespace orime::detail {
namespace {

/// Columns outside the matrix are clamped, and their terms dropped.
constexpr auto multiply_row = [](auto i, auto offset, auto base, auto value, auto x, auto y) {
    auto sum = local(i, value_t<decltype(y)>{0});
    for (auto d : range(0, offset.size())) {
        const auto column = i + offset[d];
        const auto inside = cast<std::uint64_t>(column) < cast<std::uint64_t>(x.size());
        sum += select(inside, value[select(inside, base[d] + i, 0)] * x[select(inside, column, 0)], 0);
    }
    y[i] = sum;
    return x[i] * sum;
};

} // namespace

template <real T>
product<T> diagonal_product(const checked_csr<T>& matrix, const device& target, std::span<const std::int32_t> offsets) {
    return [rows = device_rows{target, matrix.rows()}, a = fill_diagonals(matrix, target, offsets)](const array<T>& x,
                                                                                                    array<T>& y) {
        return rows.with("diagonal_product", a.offset, a.base, a.value, x, y).sum(multiply_row);
    };
}

template product<float> diagonal_product(const checked_csr<float>&, const device&, std::span<const std::int32_t>);
template product<double> diagonal_product(const checked_csr<double>&, const device&, std::span<const std::int32_t>);
template product<double_float> diagonal_product(const checked_csr<double_float>&, const device&,
                                                std::span<const std::int32_t>);

} // namespace orime::detail
