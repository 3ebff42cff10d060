// The DIA format for a CPU. A gang takes a strip of rows through a few diagonals at a time, so every load is a whole
// vector.
#include "solvers/sparse/dia_cpu_product.hpp"

#include "solvers/sparse/dia_arrays.hpp"
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

#include <algorithm>
#include <array>

namespace orime::detail {
namespace {

/// A core prefetches only so many streams. A tall strip reads whole pages of a few diagonals before it turns to the
/// next few; a small matrix is in the cache anyway, and needs short strips to be shared among threads.
std::int64_t strip_height(const device_rows& rows) {
    constexpr std::int64_t shortest = 128, fewest_strips = 256;
    const std::int64_t height = std::max(shortest, rows.count / fewest_strips / shortest * shortest);
    return std::min<std::int64_t>(height, rows.device.properties().max_gang_lanes);
}

constexpr auto multiply_strip = [](auto gang, auto first_row, auto last_row, auto continues, auto offset, auto base,
                                   auto value, auto x, auto y) {
    // The last strip may be short. Unsigned, so that one comparison finds both edges.
    const auto is_inside = [&](auto i) { return cast<std::uint64_t>(i) < cast<std::uint64_t>(x.size()); };
    const auto end_row = first_row + gang.size();
    auto sum = per_lane(gang, value_t<decltype(y)>{0});
    const auto has_row = [&](auto lane) { return first_row + lane < last_row; };
    when(continues,
         [&] { gang.each([&](auto lane) { when(has_row(lane), [&] { sum[lane] = y[first_row + lane]; }); }); });
    auto d = local(first_row, std::int64_t{0});

    const auto add_whole_diagonals = [&]<std::size_t... K>(std::index_sequence<K...>) {
        constexpr int count = sizeof...(K);
        const auto are_whole = [&] {
            return (end_row <= last_row) & (first_row + offset[d] >= 0) & (end_row + offset[d + count - 1] <= x.size());
        };
        repeat_while([&] { return select(d + count <= offset.size(), are_whole, false); },
                     [&] {
                         const std::array values{base[d + int{K}] + first_row...};
                         const std::array columns{first_row + offset[d + int{K}]...};
                         gang.each([&](auto lane) {
                             sum[lane] = (sum[lane] + ... + (value[values[K] + lane] * x[columns[K] + lane]));
                         });
                         d += count;
                     });
    };
    const auto add_cut_diagonal = [&] {
        const auto first_value = base[d] + first_row, first_column = first_row + offset[d];
        when((first_column + gang.size() > 0) & (first_column < x.size()), [&] {
            gang.each([&](auto lane) {
                when(has_row(lane) & is_inside(first_column + lane),
                     [&] { sum[lane] += value[first_value + lane] * x[first_column + lane]; });
            });
        });
        ++d;
    };
    repeat_while([&] { return d < offset.size(); },
                 [&] {
                     add_whole_diagonals(std::make_index_sequence<7>{});
                     add_whole_diagonals(std::make_index_sequence<3>{});
                     add_whole_diagonals(std::make_index_sequence<1>{});
                     when(d < offset.size(), add_cut_diagonal);
                 });
    gang.each([&](auto lane) { when(has_row(lane), [&] { y[first_row + lane] = sum[lane]; }); });
};

template <real T>
class dia_cpu_matrix : public stored_matrix<T> {
public:
    dia_cpu_matrix(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets)
        : rows_{matrix.pattern()->target, matrix.pattern()->rows()}, a_(matrix, offsets) {}

    void fill(const checked_csr<T>& matrix) override { a_.fill(matrix); }
    [[nodiscard]] bool is_halved() const override { return a_.is_halved; }

    bool multiply(const array<T>& x, array<T>& y, scalar<T>& /*x_dot_y*/) override {
        multiply_rows({0, rows_.count}, false, x, y);
        return false;
    }
    [[nodiscard]] typename stored_matrix<T>::partial_product in_parts() override {
        return std::bind_front(&dia_cpu_matrix::multiply_rows, this);
    }

private:
    void multiply_rows(index_run rows, bool continues, const array<T>& x, array<T>& y) {
        multiply_diagonals<T>(rows_, rows, continues, a_, x, y);
    }

    device_rows rows_;
    dia_arrays<T> a_;
};

} // namespace

template <real T>
void multiply_diagonals(const device_rows& all, index_run rows, bool continues, const diagonals<T>& a,
                        vector_ref<const T> x, array<T>& y) {
    const std::int64_t height = strip_height(all);
    loop(range(rows.first, rows.last, height))
        .named("strip_product")
        .on(all.device)
        .gangs(height)
        .with(rows.last, continues, a.offset, a.base, a.value, x, y)
        .run(multiply_strip);
}

template <real T>
stored_pointer<T> lay_out_dia_cpu(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets) {
    return std::make_shared<dia_cpu_matrix<T>>(matrix, offsets);
}

template void multiply_diagonals(const device_rows&, index_run, bool, const diagonals<float>&, vector_ref<const float>,
                                 array<float>&);
template void multiply_diagonals(const device_rows&, index_run, bool, const diagonals<double>&,
                                 vector_ref<const double>, array<double>&);
template void multiply_diagonals(const device_rows&, index_run, bool, const diagonals<double_float>&,
                                 vector_ref<const double_float>, array<double_float>&);
template stored_pointer<float> lay_out_dia_cpu(const checked_csr<float>&, std::span<const std::int32_t>);
template stored_pointer<double> lay_out_dia_cpu(const checked_csr<double>&, std::span<const std::int32_t>);
template stored_pointer<double_float> lay_out_dia_cpu(const checked_csr<double_float>&, std::span<const std::int32_t>);

} // namespace orime::detail
