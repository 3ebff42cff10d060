// Diagonals for a CPU. A gang takes a strip of rows through one diagonal after another, so every load is a whole
// vector.
#include "solvers/sparse/diagonal_arrays.hpp"
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

namespace orime::detail {
namespace {

constexpr std::int64_t strip_height = 32;

constexpr auto multiply_strip = [](auto gang, auto strip, auto offset, auto base, auto value, auto x, auto y) {
    // The last strip may be short. Unsigned, so that one comparison finds both edges.
    const auto first_row = strip * strip_height;
    const auto is_inside = [&](auto i) { return cast<std::uint64_t>(i) < cast<std::uint64_t>(x.size()); };
    const auto is_whole = first_row + strip_height <= x.size();
    auto sum = per_lane(gang, value_t<decltype(y)>{0});
    for (auto d : range(0, offset.size())) {
        const auto first_value = base[d] + first_row;
        const auto first_column = first_row + offset[d];
        const auto add_term = [&](auto lane) { sum[lane] += value[first_value + lane] * x[first_column + lane]; };
        when(
            is_whole & (first_column >= 0) & (first_column + strip_height <= x.size()), [&] { gang.each(add_term); },
            [&] {
                gang.each([&](auto lane) {
                    when(is_inside(first_row + lane) & is_inside(first_column + lane), [&] { add_term(lane); });
                });
            });
    }
    gang.each([&](auto lane) { when(is_inside(first_row + lane), [&] { y[first_row + lane] = sum[lane]; }); });
};

} // namespace

template <real T>
product<T> strip_product(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets) {
    return [rows = device_rows{matrix.target(), matrix.rows()}, a = fill_diagonals(matrix, offsets)](const array<T>& x,
                                                                                                     array<T>& y) {
        loop((rows.count + strip_height - 1) / strip_height)
            .named("strip_product")
            .on(rows.device)
            .template gangs<strip_height>()
            .with(a.offset, a.base, a.value, x, y)
            .run(multiply_strip);
        return dot(rows, x, y);
    };
}

template product<float> strip_product(const checked_csr<float>&, std::span<const std::int32_t>);
template product<double> strip_product(const checked_csr<double>&, std::span<const std::int32_t>);
template product<double_float> strip_product(const checked_csr<double_float>&, std::span<const std::int32_t>);

} // namespace orime::detail
