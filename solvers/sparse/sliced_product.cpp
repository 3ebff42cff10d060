// Sliced ELLPACK, which suits a GPU. slicing.hpp has the layout. Where columns come in runs, as with several unknowns
// to a node, only the first column of each run is stored.
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"
#include "solvers/sparse/slicing.hpp"

namespace orime::detail {
namespace {

constexpr int height = slicing::height;

/// The place of a row's first entry, in an array that has one element for every `Run` entries.
template <int Run>
auto first_place(auto position, auto slice_start) {
    const auto at = cast<std::uint64_t>(position);
    return cast<std::int64_t>(cast<std::uint64_t>(slice_start[at / height]) / Run + at % height);
}

auto row_at(auto position, auto row_in_window) { return (position & -slicing::window) + row_in_window[position]; }

/// Loads come in batches with no branch between them, so that their latencies overlap.
template <int Run>
auto row_sum(auto position, auto slice_start, auto length, auto column, auto value, auto x) {
    constexpr int batch = 8 / Run;
    const auto first_value = first_place<1>(position, slice_start);
    const auto first_column = first_place<Run>(position, slice_start);
    const auto end = length[position] / Run * height;
    auto sum = local(position, value_t<decltype(x)>{0});
    for (auto done : range(0, end, batch * height)) {
        for (int k = 0; k < batch; ++k) {
            const auto wanted = cast<int>(done) + k * height;
            const auto offset = min(wanted, end - height);
            const auto run_start = cast<std::int64_t>(column[first_column + offset]);
            for (int e = 0; e < Run; ++e)
                sum += select(wanted < end, value[first_value + offset * Run + e * height] * x[run_start + e], 0);
        }
    }
    return sum;
}

template <real T, int Run>
class sliced_matrix {
public:
    sliced_matrix(const checked_csr<T>& matrix, const device& target, const slicing& plan, bool sorted)
        : rows_{target, matrix.rows()}, sorted_(sorted), slice_start_(plan.slice_start), length_(plan.length),
          row_in_window_(plan.row_in_window), column_(plan.padded_entries() / Run), value_(plan.padded_entries()) {
        rows_
            .with("slice", matrix.start(), matrix.column(), matrix.value(), slice_start_, row_in_window_, column_,
                  value_)
            .run([](auto position, auto start, auto csr_column, auto csr_value, auto slice_start, auto row_in_window,
                    auto column, auto value) {
                const auto row = row_at(position, row_in_window);
                auto offset = local(position, 0);
                for (auto k : range(start[row], start[row + 1], Run)) {
                    column[first_place<Run>(position, slice_start) + offset] = csr_column[k];
                    for (int e = 0; e < Run; ++e)
                        value[first_place<1>(position, slice_start) + offset * Run + e * height] = csr_value[k + e];
                    offset += height;
                }
            });
    }

    scalar<T> operator()(const array<T>& x, array<T>& y) const {
        const auto over_rows = rows_.with("sliced_product", slice_start_, length_, column_, value_, x, y);
        if (!sorted_)
            return over_rows.sum([](auto i, auto slice_start, auto length, auto column, auto value, auto x, auto y) {
                const auto sum = row_sum<Run>(i, slice_start, length, column, value, x);
                y[i] = sum;
                return x[i] * sum;
            });
        over_rows.with(row_in_window_)
            .run([](auto i, auto slice_start, auto length, auto column, auto value, auto x, auto y, auto order) {
                y[row_at(i, order)] = row_sum<Run>(i, slice_start, length, column, value, x);
            });
        return dot(rows_, x, y); // Apart, because the sum must take the rows in their own order.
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

/// Whether every row divides into runs of this many consecutive columns.
bool has_runs(std::span<const std::int64_t> start, std::span<const std::int32_t> column, std::size_t run) {
    for (const std::int64_t first : start)
        if (static_cast<std::size_t>(first) % run != 0) return false;
    for (std::size_t first = 0; first < column.size(); first += run)
        for (std::size_t k = first + 1; k < first + run; ++k)
            if (column[k] != column[k - 1] + 1) return false;
    return true;
}

} // namespace

template <real T>
product<T> sliced_product(const checked_csr<T>& matrix, const device& target, bool sort_rows) {
    const slicing plan(matrix.start(), sort_rows);
    if (has_runs(matrix.start(), matrix.column(), 3)) return sliced_matrix<T, 3>(matrix, target, plan, sort_rows);
    if (has_runs(matrix.start(), matrix.column(), 2)) return sliced_matrix<T, 2>(matrix, target, plan, sort_rows);
    return sliced_matrix<T, 1>(matrix, target, plan, sort_rows);
}

template product<float> sliced_product(const checked_csr<float>&, const device&, bool);
template product<double> sliced_product(const checked_csr<double>&, const device&, bool);

} // namespace orime::detail
