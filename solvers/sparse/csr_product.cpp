// CSR, for matrices whose rows differ too much in length for the other formats.
#include "solvers/sparse/product.hpp"

namespace orime::detail {
namespace {

template <real T>
class csr_matrix_on_device : public stored_matrix<T> {
public:
    explicit csr_matrix_on_device(std::shared_ptr<const sparse_pattern> pattern)
        : pattern_(std::move(pattern)), value_(pattern_->entries()) {}

    void fill(const checked_csr<T>& matrix) override {
        device_rows{pattern_->target, value_.size()}
            .with("copy", matrix.value(), value_)
            .run([](auto k, auto from, auto to) { to[k] = from[k]; });
    }

    bool multiply(const array<T>& x, array<T>& y, scalar<T>& x_dot_y) override {
        x_dot_y = pattern_->each_row("csr_product")
                      .with(std::as_const(value_), x, y)
                      .sum(unvectorised([](auto i, auto start, auto column, auto value, auto x, auto y) {
                          const auto is_whole = start[i + 1] - start[i] <= sparse_pattern::longest_whole_row;
                          const auto sum =
                              sum_entries(start[i], select(is_whole, start[i + 1], start[i]), column, value, x);
                          y[i] = sum;
                          return x[i] * sum;
                      }));
        return true;
    }

private:
    std::shared_ptr<const sparse_pattern> pattern_;
    array<T> value_;
};

} // namespace

template <real T>
stored_pointer<T> lay_out_csr(std::shared_ptr<const sparse_pattern> pattern) {
    return std::make_shared<csr_matrix_on_device<T>>(std::move(pattern));
}

template stored_pointer<float> lay_out_csr<float>(std::shared_ptr<const sparse_pattern>);
template stored_pointer<double> lay_out_csr<double>(std::shared_ptr<const sparse_pattern>);
template stored_pointer<double_float> lay_out_csr<double_float>(std::shared_ptr<const sparse_pattern>);

} // namespace orime::detail
