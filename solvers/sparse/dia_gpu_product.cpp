// The DIA format for a GPU: one lane sums each row.
#include "solvers/sparse/dia_arrays.hpp"
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// Loads come in batches with no branch between them, so that their latencies overlap. Columns outside the matrix are
/// clamped, and their terms dropped.
template <int Batch>
constexpr auto multiply_row = [](auto i, auto offset, auto base, auto value, auto x, auto y) {
    auto sum = local(i, value_t<decltype(y)>{0});
    for (auto first : range(0, offset.size(), Batch)) {
        for (int k = 0; k < Batch; ++k) {
            const auto column = cast<unsigned>(i) + cast<unsigned>(offset[first + k]);
            const auto inside = column < cast<unsigned>(x.size());
            sum += select(inside, value[max(base[first + k] + i, 0)] * x[select(inside, column, 0U)], 0);
        }
    }
    y[i] = sum;
    return x[i] * sum;
};

template <class Number>
array<Number> padded(const array<Number>& given, int batch, Number filler) {
    std::vector<Number> numbers = given.to_vector();
    while (std::ssize(numbers) % batch != 0) numbers.push_back(filler);
    return array(numbers);
}

template <real T, int Batch>
product<T> in_batches_of(const device_rows& rows, dia_arrays<T> a) {
    a.offset = padded(a.offset, Batch, INT32_MIN);
    a.base = padded(a.base, Batch, std::int64_t{0});
    return [rows, a = std::move(a)](const array<T>& x, array<T>& y, scalar<T>& x_dot_y) {
        x_dot_y = rows.with("diagonal_product", a.offset, a.base, a.value, x, y).sum(unvectorised(multiply_row<Batch>));
        return true;
    };
}

} // namespace

template <real T>
product<T> dia_gpu_product(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets) {
    const device_rows rows{matrix.target(), matrix.rows()};
    dia_arrays<T> arrays = fill_diagonals(matrix, offsets);
    if constexpr (number<T>) {
        const auto with_padding = [&](std::size_t batch) { return (offsets.size() + batch - 1) / batch * batch; };
        if (with_padding(7) < with_padding(9)) return in_batches_of<T, 7>(rows, std::move(arrays));
        return in_batches_of<T, 9>(rows, std::move(arrays));
    } else {
        return in_batches_of<T, 1>(rows, std::move(arrays)); // Its arithmetic hides the latency.
    }
}

template product<float> dia_gpu_product(const checked_csr<float>&, std::span<const std::int32_t>);
template product<double> dia_gpu_product(const checked_csr<double>&, std::span<const std::int32_t>);
template product<double_float> dia_gpu_product(const checked_csr<double_float>&, std::span<const std::int32_t>);

} // namespace orime::detail
