// Sliced ELLPACK for a CPU. One iteration sums a whole packet, whose rows are independent chains of additions and share
// one loop branch. x is loaded one number at a time, because vector gathers are slower on many processors.
// Columns count from the first row of the window, so that 16 bits can hold them. Padding is zeros in that column.
#include "solvers/sparse/packet_layout.hpp"
#include "solvers/sparse/planes.hpp"
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

namespace orime::detail {
namespace {

constexpr int height = packet_layout::height;
/// The values of a step lie in pairs, each in a plane of its own.
constexpr int pair = 2;

auto value_place(auto step, auto lane, auto stride) { return lane / pair * stride + step * pair + lane % pair; }

constexpr auto fill_row = [](auto position, auto start, auto csr_column, auto csr_value, auto row_in_window,
                             auto first_step, auto stride, auto column, auto value) {
    const auto row = row_of(position, row_in_window);
    const auto lane = position % height;
    auto step = first_step[position / height];
    for (auto k : range(start[row], start[row + 1])) {
        column[step * height + lane] = cast<value_t<decltype(column)>>(csr_column[k] - window_of(position));
        value[value_place(step, lane, stride)] = csr_value[k];
        ++step;
    }
};

template <int... Lane>
void multiply_packet(auto packet, auto row_in_window, auto first_step, auto stride, auto column, auto value, auto x,
                     auto y, std::integer_sequence<int, Lane...>) {
    const auto first = packet * height;
    const auto origin = window_of(first);
    std::array sums{(void(Lane), local(packet, value_t<decltype(y)>{0}))...};
    for (auto step : range(first_step[packet], first_step[packet + 1]))
        ((sums[Lane] += value[value_place(step, Lane, stride)] * x[origin + column[step * height + Lane]]), ...);
    const auto store = [&](auto position, const auto& sum) {
        when(position < y.size(), [&] { y[origin + row_in_window[position]] = sum; });
    };
    (store(first + Lane, sums[Lane]), ...);
}

template <real T, class Column>
class packet_matrix {
public:
    packet_matrix(const checked_csr<T>& matrix, const device& target)
        : rows_{target, matrix.rows()}, layout_(matrix.start(), target), stride_(plane_stride(layout_.steps * pair)),
          column_(layout_.steps * height), value_(stride_ * (height / pair)) {
        rows_
            .with("packets", matrix.start(), matrix.column(), matrix.value(), layout_.row_in_window, layout_.first_step,
                  stride_, column_, value_)
            .run(fill_row);
    }

    scalar<T> operator()(const array<T>& x, array<T>& y) const {
        loop(layout_.first_step.size() - 1)
            .named("packet_product")
            .on(rows_.device)
            .with(layout_.row_in_window, layout_.first_step, stride_, column_, value_, x, y)
            .run([](auto... arguments) { multiply_packet(arguments..., std::make_integer_sequence<int, height>{}); });
        return dot(rows_, x, y); // Apart, because the sum must take the rows in their own order.
    }

private:
    device_rows rows_;
    packet_layout layout_;
    std::int64_t stride_;
    array<Column> column_;
    array<T> value_;
};

} // namespace

template <real T>
product<T> packet_product(const checked_csr<T>& matrix, const device& target) {
    // double_float is bound by its arithmetic, and would gain nothing.
    if constexpr (std::floating_point<T>) {
        if (bandwidth_of(matrix) + packet_layout::window <= std::numeric_limits<std::int16_t>::max())
            return packet_matrix<T, std::int16_t>(matrix, target);
    }
    return packet_matrix<T, std::int32_t>(matrix, target);
}

template product<float> packet_product(const checked_csr<float>&, const device&);
template product<double> packet_product(const checked_csr<double>&, const device&);
template product<double_float> packet_product(const checked_csr<double_float>&, const device&);

} // namespace orime::detail
