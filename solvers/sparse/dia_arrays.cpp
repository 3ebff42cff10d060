#include "solvers/sparse/dia_arrays.hpp"

#include "solvers/sparse/planes.hpp"
#include "solvers/sparse/rows.hpp"
#include "solvers/sparse/symmetry.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

constexpr auto fill_diagonal_row = [](auto i, auto first_kept, auto start, auto column, auto csr_value, auto offset,
                                      auto base, auto value) {
    auto d = local(i, 0);
    for (auto k : range(start[i], start[i + 1])) {
        repeat_while([&] { return i + offset[d] < column[k]; }, [&] { ++d; });
        when(d >= first_kept, [&] { value[base[d] + i] = csr_value[k]; });
    }
};

} // namespace

template <real T>
dia_arrays<T> fill_diagonals(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets) {
    const bool halved =
        std::equal(offsets.begin(), offsets.end(), offsets.rbegin(), [](int a, int b) { return a == -b; }) &&
        is_symmetric(matrix);
    const std::size_t count = offsets.size();
    const std::size_t first_kept = halved ? count / 2 : 0;
    const std::int64_t stride = plane_stride(matrix.rows());

    std::vector<std::int64_t> base(count);
    for (std::size_t d = first_kept; d < count; ++d) base[d] = stride * static_cast<std::int64_t>(d - first_kept);
    for (std::size_t d = 0; d < first_kept; ++d) base[d] = base[count - 1 - d] + offsets[d];

    dia_arrays<T> a{array(offsets), array(base), array<T>(stride * static_cast<std::int64_t>(count - first_kept))};
    device_rows{matrix.target(), matrix.rows()}
        .with("diagonals", static_cast<int>(first_kept), matrix.start(), matrix.column(), matrix.value(), a.offset,
              a.base, a.value)
        .run(unvectorised(fill_diagonal_row));
    return a;
}

template dia_arrays<float> fill_diagonals(const checked_csr<float>&, std::span<const std::int32_t>);
template dia_arrays<double> fill_diagonals(const checked_csr<double>&, std::span<const std::int32_t>);
template dia_arrays<double_float> fill_diagonals(const checked_csr<double_float>&, std::span<const std::int32_t>);

} // namespace orime::detail
