// Sliced ELLPACK for a CPU. One iteration sums a whole slice, whose rows are independent chains of additions and share
// one loop branch. Padding is zeros in column 0.
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/sliced_arrays.hpp"

namespace orime::detail {
namespace {

constexpr int height = slicing::cpu_height;

template <std::size_t... Lane>
void multiply_slice(auto slice, auto slice_start, auto row_in_window, auto column, auto value, auto x, auto y,
                    std::index_sequence<Lane...>) {
    std::array sums{(void(Lane), local(slice, value_t<decltype(y)>{0}))...};
    for (auto k : range(slice_start[slice], slice_start[slice + 1], height))
        ((sums[Lane] += value[k + int{Lane}] * x[column[k + int{Lane}]]), ...);
    const auto store = [&](auto position, const auto& sum) {
        when(position < y.size(), [&] { y[row_at(position, row_in_window)] = sum; });
    };
    (store(slice * height + int{Lane}, sums[Lane]), ...);
}

} // namespace

template <real T>
product<T> packet_product(const checked_csr<T>& matrix, const device& target) {
    const slicing plan(matrix.start(), height, true);
    sliced_arrays<T> arrays = fill_slices<T, height, 1>(matrix, target, plan);
    return [rows = device_rows{target, matrix.rows()}, a = std::move(arrays)](const array<T>& x, array<T>& y) {
        loop(a.slice_start.size() - 1)
            .named("packet_product")
            .on(rows.device)
            .with(a.slice_start, a.row_in_window, a.column, a.value, x, y)
            .run([](auto... arguments) { multiply_slice(arguments..., std::make_index_sequence<height>{}); });
        return dot(rows, x, y);
    };
}

template product<float> packet_product(const checked_csr<float>&, const device&);
template product<double> packet_product(const checked_csr<double>&, const device&);
template product<double_float> packet_product(const checked_csr<double_float>&, const device&);

} // namespace orime::detail
