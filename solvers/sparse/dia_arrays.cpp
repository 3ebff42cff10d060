#include "solvers/sparse/dia_arrays.hpp"

#include "solvers/sparse/planes.hpp"
#include "solvers/sparse/rows.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// It walks back from the end of the row, so it never reads the entries that a halved matrix drops.
constexpr auto fill_diagonal_row = [](auto i, auto start, auto column, auto csr_value, auto first_kept, auto offset,
                                      auto base, auto value) {
    auto k = start[i + 1] - 1;
    for (auto back : range(0, cast<int>(offset.size()) - first_kept)) {
        const auto d = offset.size() - 1 - back;
        when(k >= start[i], [&] {
            when(column[k] == i + offset[d], [&] {
                value[base[d] + i] = csr_value[k];
                k -= 1;
            });
        });
    }
};

} // namespace

template <real T>
dia_arrays<T>::dia_arrays(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets)
    : diagonals<T>{array(offsets), array<std::int64_t>(offsets.size()), {}},
      is_halved(matrix.is_symmetric() && std::equal(offsets.begin(), offsets.end(), offsets.rbegin(),
                                                    [](std::int64_t a, std::int64_t b) { return a == -b; })),
      first_kept(is_halved ? static_cast<int>(offsets.size() / 2) : 0) {
    const std::int64_t stride = plane_stride(matrix.pattern()->rows());
    const std::span<std::int64_t> bases = this->base.write();
    const std::size_t count = offsets.size(), mirrored = to_bits(first_kept);
    for (std::size_t d = mirrored; d < count; ++d) bases[d] = stride * static_cast<std::int64_t>(d - mirrored);
    for (std::size_t d = 0; d < mirrored; ++d) bases[d] = bases[count - 1 - d] + offsets[d];
    this->value = array<T>(stride * static_cast<std::int64_t>(count - mirrored));
}

template <real T>
void dia_arrays<T>::fill(const checked_csr<T>& matrix) {
    matrix.each_row("diagonals")
        .with(first_kept, this->offset, this->base, this->value)
        .run(unvectorised(fill_diagonal_row));
}

template struct dia_arrays<float>;
template struct dia_arrays<double>;
template struct dia_arrays<double_float>;

} // namespace orime::detail
