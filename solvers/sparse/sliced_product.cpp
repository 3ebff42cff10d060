// Sliced ELLPACK, which suits a GPU. slicing.hpp has the layout.
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"
#include "solvers/sparse/slicing.hpp"

#include <cstdlib>

namespace orime::detail {
namespace {

auto first_entry(auto position, auto slice_start) {
    const auto at = cast<std::uint64_t>(position);
    return slice_start[at / slicing::height] + cast<std::int64_t>(at % slicing::height);
}

auto row_at(auto position, auto row_in_window) { return (position & -slicing::window) + row_in_window[position]; }

/// Loads come in batches with no branch between them, so that their latencies overlap.
template <int Batch>
auto row_sum(auto position, auto slice_start, auto length, auto column, auto value, auto x) {
    using real_number = value_t<decltype(x)>;
    const auto first = first_entry(position, slice_start);
    const auto span = cast<int>(length[position]) * slicing::height;
    auto sum = local(position, real_number{0});
    for (auto done : range(0, span, Batch * slicing::height)) {
        for (int k = 0; k < Batch; ++k) {
            const auto offset = cast<int>(done) + k * slicing::height;
            const auto at = first + min(offset, span - slicing::height);
            sum += select(offset < span, value[at] * x[column[at]], real_number{0});
        }
    }
    return sum;
}

template <real T, int Batch>
class sliced_matrix {
public:
    sliced_matrix(const checked_csr<T>& matrix, const device& target, const slicing& plan, bool sorted)
        : rows_{target, matrix.rows()}, sorted_(sorted), slice_start_(plan.slice_start), length_(plan.length),
          row_in_window_(plan.row_in_window), column_(plan.padded_entries()), value_(plan.padded_entries()) {
        rows_
            .with("slice", matrix.start(), matrix.column(), matrix.value(), slice_start_, row_in_window_, column_,
                  value_)
            .run([](auto position, auto start, auto csr_column, auto csr_value, auto slice_start, auto row_in_window,
                    auto column, auto value) {
                const auto row = row_at(position, row_in_window);
                auto at = first_entry(position, slice_start);
                for (auto k : range(start[row], start[row + 1])) {
                    column[at] = csr_column[k];
                    value[at] = csr_value[k];
                    at += slicing::height;
                }
            });
    }

    scalar<T> operator()(const array<T>& x, array<T>& y) const {
        const auto over_rows = rows_.with("sliced_product", slice_start_, length_, column_, value_, x, y);
        if (!sorted_)
            return over_rows.sum([](auto i, auto slice_start, auto length, auto column, auto value, auto x, auto y) {
                const auto sum = row_sum<Batch>(i, slice_start, length, column, value, x);
                y[i] = sum;
                return x[i] * sum;
            });
        over_rows.with(row_in_window_)
            .run([](auto i, auto slice_start, auto length, auto column, auto value, auto x, auto y, auto order) {
                y[row_at(i, order)] = row_sum<Batch>(i, slice_start, length, column, value, x);
            });
        // Apart, because the sum must take the rows in their own order.
        return rows_.with("dot", x, y).sum([](auto i, auto x, auto y) { return x[i] * y[i]; });
    }

private:
    device_rows rows_;
    bool sorted_;
    array<std::int64_t> slice_start_;
    array<std::uint16_t> length_;
    array<std::uint8_t> row_in_window_;
    array<std::int32_t> column_;
    array<T> value_;
};

} // namespace

template <real T>
product<T> sliced_product(const checked_csr<T>& matrix, const device& target, bool sort_rows) {
    const int batch = std::getenv("X_BATCH") ? std::atoi(std::getenv("X_BATCH")) : 8;
    if (batch == 2) return sliced_matrix<T, 2>(matrix, target, slicing(matrix.start(), sort_rows), sort_rows);
    if (batch == 4) return sliced_matrix<T, 4>(matrix, target, slicing(matrix.start(), sort_rows), sort_rows);
    if (batch == 16) return sliced_matrix<T, 16>(matrix, target, slicing(matrix.start(), sort_rows), sort_rows);
    return sliced_matrix<T, 8>(matrix, target, slicing(matrix.start(), sort_rows), sort_rows);
}

template product<float> sliced_product(const checked_csr<float>&, const device&, bool);
template product<double> sliced_product(const checked_csr<double>&, const device&, bool);

} // namespace orime::detail
