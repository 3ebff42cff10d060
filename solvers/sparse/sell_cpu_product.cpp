// SELL-C-sigma for a CPU. One iteration sums a whole chunk, whose rows are independent chains of additions and share
// one loop branch. x is loaded one number at a time, because vector gathers are slower on many processors.
// Padding is zeros, in the column that is stored as 0.
#include "solvers/sparse/planes.hpp"
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"
#include "solvers/sparse/sell_cpu_layout.hpp"

namespace orime::detail {
namespace {

/// The values of a step lie in pairs, each in a plane of its own.
constexpr int pair = 2;

auto value_index(auto step, auto lane, auto stride) { return lane / pair * stride + step * pair + lane % pair; }

/// In a large matrix, columns fit 16 bits only if they count from the window's first row. That costs an addition each.
auto origin_of(auto position, auto column) {
    if constexpr (std::same_as<value_t<decltype(column)>, std::int16_t>)
        return window_of(position);
    else
        return std::int64_t{0};
}

constexpr auto fill_chunk_row = [](auto position, auto start, auto csr_column, auto csr_value, auto row_in_window,
                                   auto first_step, auto stride, auto column, auto value) {
    const auto row = row_at_position(position, row_in_window);
    const auto lane = position % chunk_height;
    auto step = first_step[position / chunk_height];
    for (auto k : range(start[row], start[row + 1])) {
        column[step * chunk_height + lane] =
            cast<value_t<decltype(column)>>(csr_column[k] - origin_of(position, column));
        value[value_index(step, lane, stride)] = csr_value[k];
        ++step;
    }
};

template <int... Lane>
void multiply_chunk(auto chunk, auto row_in_window, auto first_step, auto stride, auto column, auto value, auto x,
                    auto y, std::integer_sequence<int, Lane...>) {
    const auto first = chunk * chunk_height;
    const auto origin = origin_of(first, column);
    std::array sums{(void(Lane), local(chunk, value_t<decltype(y)>{0}))...};
    for (auto step : range(first_step[chunk], first_step[chunk + 1]))
        ((sums[Lane] += value[value_index(step, Lane, stride)] * x[origin + column[step * chunk_height + Lane]]), ...);
    const auto store = [&](int lane, const auto& sum) { y[window_of(first) + row_in_window[first + lane]] = sum; };
    when(
        first + chunk_height <= y.size(), [&] { (store(Lane, sums[Lane]), ...); },
        [&] { (when(first + Lane < y.size(), [&] { store(Lane, sums[Lane]); }), ...); });
}

template <real T, class Column>
class sell_cpu_matrix : public stored_matrix<T> {
public:
    explicit sell_cpu_matrix(const sparse_pattern& pattern)
        : target_(pattern.target), layout_(pattern), stride_(plane_stride(layout_.steps * pair)),
          column_(layout_.steps * chunk_height), value_(stride_ * (chunk_height / pair)) {}

    void fill(const checked_csr<T>& matrix) override {
        matrix.each_row("packets")
            .with(layout_.row_in_window, layout_.first_step, stride_, column_, value_)
            .run(unvectorised(fill_chunk_row));
    }

    bool multiply(const array<T>& x, array<T>& y, scalar<T>& /*x_dot_y*/) override {
        loop(layout_.first_step.size() - 1)
            .named("packet_product")
            .on(target_)
            .with(layout_.row_in_window, layout_.first_step, stride_, column_, value_, x, y)
            .run([](auto... arguments) {
                multiply_chunk(arguments..., std::make_integer_sequence<int, chunk_height>{});
            });
        return false; // The sum must take the rows in their own order.
    }

private:
    device target_;
    sell_cpu_layout layout_;
    std::int64_t stride_;
    array<Column> column_;
    array<T> value_;
};

} // namespace

template <real T>
stored_pointer<T> lay_out_sell_cpu(const sparse_pattern& pattern) {
    // double_float is bound by its arithmetic, and would gain nothing.
    if constexpr (std::floating_point<T>) {
        if (pattern.rows() <= std::numeric_limits<std::uint16_t>::max())
            return std::make_shared<sell_cpu_matrix<T, std::uint16_t>>(pattern);
        if (pattern.bandwidth() + sell_cpu_layout::window <= std::numeric_limits<std::int16_t>::max())
            return std::make_shared<sell_cpu_matrix<T, std::int16_t>>(pattern);
    }
    return std::make_shared<sell_cpu_matrix<T, std::int32_t>>(pattern);
}

template stored_pointer<float> lay_out_sell_cpu<float>(const sparse_pattern&);
template stored_pointer<double> lay_out_sell_cpu<double>(const sparse_pattern&);
template stored_pointer<double_float> lay_out_sell_cpu<double_float>(const sparse_pattern&);

} // namespace orime::detail
