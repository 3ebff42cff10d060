// Sliced ELLPACK for a GPU: one lane sums each row.
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/sliced_arrays.hpp"

namespace orime::detail {
namespace {

constexpr int height = slicing::gpu_height;

/// Loads come in batches with no branch between them, so that their latencies overlap.
template <int Run>
auto row_sum(auto position, auto slice_start, auto length, auto column, auto value, auto x) {
    constexpr int batch = 8 / Run;
    const auto first_value = first_place<height, 1>(position, slice_start);
    const auto first_column = first_place<height, Run>(position, slice_start);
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
        : rows_{target, matrix.rows()}, sorted_(sorted), length_(plan.length),
          arrays_(fill_slices<T, height, Run>(matrix, target, plan)) {}

    scalar<T> operator()(const array<T>& x, array<T>& y) const {
        const auto over_rows =
            rows_.with("sliced_product", arrays_.slice_start, length_, arrays_.column, arrays_.value, x, y);
        if (!sorted_)
            return over_rows.sum([](auto i, auto slice_start, auto length, auto column, auto value, auto x, auto y) {
                const auto sum = row_sum<Run>(i, slice_start, length, column, value, x);
                y[i] = sum;
                return x[i] * sum;
            });
        over_rows.with(arrays_.row_in_window)
            .run([](auto i, auto slice_start, auto length, auto column, auto value, auto x, auto y, auto order) {
                y[row_at(i, order)] = row_sum<Run>(i, slice_start, length, column, value, x);
            });
        return dot(rows_, x, y); // Apart, because the sum must take the rows in their own order.
    }

private:
    device_rows rows_;
    bool sorted_;
    array<std::uint16_t> length_;
    sliced_arrays<T> arrays_;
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
    const slicing plan(matrix.start(), height, sort_rows);
    // Runs save a fifth of the bytes, which is not worth compiling double_float's long kernels twice more.
    if constexpr (number<T>) {
        if (has_runs(matrix.start(), matrix.column(), 3)) return sliced_matrix<T, 3>(matrix, target, plan, sort_rows);
        if (has_runs(matrix.start(), matrix.column(), 2)) return sliced_matrix<T, 2>(matrix, target, plan, sort_rows);
    }
    return sliced_matrix<T, 1>(matrix, target, plan, sort_rows);
}

template product<float> sliced_product(const checked_csr<float>&, const device&, bool);
template product<double> sliced_product(const checked_csr<double>&, const device&, bool);
template product<double_float> sliced_product(const checked_csr<double_float>&, const device&, bool);

} // namespace orime::detail
