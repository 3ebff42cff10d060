#include "solvers/sparse/csr_arrays.hpp"
#include "solvers/sparse/find_diagonals.hpp"

namespace orime::detail {

format_choice choose_format(const sparse_pattern& matrix, device_kind kind) {
    const bool on_cpu = kind == device_kind::cpu;
    if (!matrix.has_long_rows())
        if (std::vector<std::int32_t> offsets = find_diagonals(matrix); !offsets.empty())
            return {on_cpu ? sparse_format::dia_cpu : sparse_format::dia_gpu, std::move(offsets)};
    if (!on_cpu)
        return {sparse_format::sell_gpu, {}, matrix.has_triples() ? 3 : matrix.bandwidth() <= INT16_MAX ? 2 : 1};
    return matrix.has_long_rows() ? format_choice{sparse_format::csr}
                                  : choose_cpu_format(matrix.start(), matrix.column());
}

template <real T>
product<T> make_product(const checked_csr<T>& matrix, const format_choice& choice) {
    if constexpr (std::floating_point<T>)
        if (choice.format == sparse_format::symmetric_bsr && suits_bsr(matrix))
            return bsr_product(matrix, choice.width, matrix.target().properties().compute_units);
    if (choice.format == sparse_format::sell_cpu || choice.format == sparse_format::symmetric_bsr)
        return sell_cpu_product(matrix);
    if (choice.format == sparse_format::dia_cpu) return dia_cpu_product(matrix, choice.offsets);
    if (choice.format == sparse_format::dia_gpu) return dia_gpu_product(matrix, choice.offsets);

    product<T> multiply = choice.format == sparse_format::sell_gpu ? sell_gpu_product(matrix, choice.width) : nullptr;
    if (multiply && !matrix.has_long_rows()) return multiply;

    const std::shared_ptr<const csr_arrays<T>> copy = copy_csr(matrix);
    if (!multiply) multiply = csr_product(copy);
    return matrix.has_long_rows() ? add_long_rows(std::move(multiply), matrix, copy) : multiply;
}

template product<float> make_product(const checked_csr<float>&, const format_choice&);
template product<double> make_product(const checked_csr<double>&, const format_choice&);
template product<double_float> make_product(const checked_csr<double_float>&, const format_choice&);

} // namespace orime::detail
