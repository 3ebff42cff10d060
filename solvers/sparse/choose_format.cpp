#include "solvers/sparse/csr_arrays.hpp"
#include "solvers/sparse/find_diagonals.hpp"

namespace orime::detail {

format_choice choose_format(const sparse_pattern& matrix, device_kind kind) {
    const bool on_cpu = kind == device_kind::cpu;
    if (on_cpu) return {matrix.has_long_rows() ? sparse_format::csr : sparse_format::packets};
    if (!matrix.has_long_rows())
        if (std::vector<std::int32_t> offsets = find_diagonals(matrix); !offsets.empty())
            return {sparse_format::diagonals, std::move(offsets)};
    return {.format = sparse_format::sliced, .width = matrix.has_triples() ? 3 : matrix.bandwidth() <= INT16_MAX ? 2 : 1};
}

template <real T>
product<T> make_product(const checked_csr<T>& matrix, const format_choice& choice) {
    product<T> multiply;
    if (choice.format == sparse_format::sliced) multiply = sliced_product(matrix, choice.width);
    if (choice.format == sparse_format::diagonals) multiply = diagonal_product(matrix, choice.offsets);
    if (choice.format == sparse_format::packets) multiply = packet_product(matrix, matrix.target());
    if (multiply && !matrix.has_long_rows()) return multiply;

    const std::shared_ptr<const csr_arrays<T>> copy = copy_csr(matrix);
    if (!multiply) multiply = csr_product(copy);
    return matrix.has_long_rows() ? add_long_rows(std::move(multiply), matrix, copy) : multiply;
}

template product<float> make_product(const checked_csr<float>&, const format_choice&);
template product<double> make_product(const checked_csr<double>&, const format_choice&);
template product<double_float> make_product(const checked_csr<double_float>&, const format_choice&);

} // namespace orime::detail
