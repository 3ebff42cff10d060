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
class dia_gpu_matrix : public stored_matrix<T> {
public:
    dia_gpu_matrix(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets)
        : rows_{matrix.pattern()->target, matrix.pattern()->rows()}, a_(matrix, offsets) {
        a_.offset = padded(a_.offset, Batch, INT32_MIN);
        a_.base = padded(a_.base, Batch, std::int64_t{0});
    }

    void fill(const checked_csr<T>& matrix) override { a_.fill(matrix); }
    [[nodiscard]] bool is_halved() const override { return a_.is_halved; }

    bool multiply(const array<T>& x, array<T>& y, scalar<T>& x_dot_y) override {
        x_dot_y =
            rows_.with("diagonal_product", a_.offset, a_.base, a_.value, x, y).sum(unvectorised(multiply_row<Batch>));
        return true;
    }

private:
    device_rows rows_;
    dia_arrays<T> a_;
};

} // namespace

template <real T>
stored_pointer<T> lay_out_dia_gpu(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets) {
    if constexpr (number<T>) {
        const auto with_padding = [&](std::size_t batch) { return (offsets.size() + batch - 1) / batch * batch; };
        if (with_padding(7) < with_padding(9)) return std::make_shared<dia_gpu_matrix<T, 7>>(matrix, offsets);
        return std::make_shared<dia_gpu_matrix<T, 9>>(matrix, offsets);
    } else {
        return std::make_shared<dia_gpu_matrix<T, 1>>(matrix, offsets); // Its arithmetic hides the latency.
    }
}

template stored_pointer<float> lay_out_dia_gpu(const checked_csr<float>&, std::span<const std::int32_t>);
template stored_pointer<double> lay_out_dia_gpu(const checked_csr<double>&, std::span<const std::int32_t>);
template stored_pointer<double_float> lay_out_dia_gpu(const checked_csr<double_float>&, std::span<const std::int32_t>);

} // namespace orime::detail
