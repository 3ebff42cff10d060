#include "solvers/sparse/choose_format.hpp"

#include "solvers/sparse/bsr_layout.hpp"
#include "solvers/sparse/csr_checks.hpp"
#include "solvers/sparse/find_diagonals.hpp"
#include "solvers/sparse/sell_cpu_layout.hpp"

namespace orime::detail {
namespace {

format_choice sliced_for_gpu(bool has_triples, std::int64_t bandwidth) {
    return {sparse_format::sell_gpu, {}, has_triples ? 3 : bandwidth <= INT16_MAX ? 2 : 1};
}

format_choice choose_cpu_format(const sparse_pattern& pattern) {
    // A CPU reads the padding, so half as much again is the most that can pay.
    if (pattern.has_long_rows() || 2 * most_padding(pattern) > pattern.entries()) return {sparse_format::csr};
    for (const int size : {3, 2})
        if (fills_blocks(pattern, size)) return {.format = sparse_format::symmetric_bsr, .width = size};
    return {sparse_format::sell_cpu};
}

/// It is empty if the row is long or malformed.
std::vector<std::int32_t> offsets_in_row(const index_span& starts, const index_span& columns, std::size_t row) {
    std::vector<std::int32_t> offsets;
    with_indices(starts, [&](auto start) {
        const auto first = static_cast<std::size_t>(start[row]), last = static_cast<std::size_t>(start[row + 1]);
        if (first > last || last > columns.size || last - first > std::size_t{sparse_pattern::longest_whole_row})
            return;
        with_indices(columns, [&](auto column) {
            for (const auto j : column.subspan(first, last - first))
                offsets.push_back(static_cast<std::int32_t>(static_cast<std::size_t>(j) - row));
        });
    });
    std::ranges::sort(offsets);
    return offsets;
}

template <real T>
stored_pointer<T> lay_out(const checked_csr<T>& matrix, const format_choice& choice) {
    const sparse_pattern& pattern = *matrix.pattern();
    if constexpr (std::floating_point<T>) {
        // A thread repeats a bandwidth of its neighbour's work.
        const int threads = pattern.target.properties().compute_units;
        if (choice.format == sparse_format::symmetric_bsr && matrix.is_symmetric() &&
            pattern.bandwidth() * threads <= pattern.rows())
            return lay_out_bsr<T>(pattern, choice.width, threads);
    }
    if (choice.format == sparse_format::sell_cpu || choice.format == sparse_format::symmetric_bsr)
        return lay_out_sell_cpu<T>(pattern);
    if (choice.format == sparse_format::dia_cpu) return lay_out_dia_cpu(matrix, choice.offsets);
    if (choice.format == sparse_format::dia_gpu) return lay_out_dia_gpu(matrix, choice.offsets);

    stored_pointer<T> short_rows =
        choice.format == sparse_format::sell_gpu ? lay_out_sell_gpu<T>(pattern, choice.width) : nullptr;
    if (!short_rows) short_rows = lay_out_csr<T>(matrix.pattern());
    return pattern.has_long_rows() ? add_long_rows(std::move(short_rows), pattern) : short_rows;
}

} // namespace

format_choice choose_format(const sparse_pattern& pattern, device_kind kind) {
    const bool on_cpu = kind == device_kind::cpu;
    if (std::vector<std::int32_t> offsets = find_diagonals(pattern); !offsets.empty())
        return {on_cpu ? sparse_format::dia_cpu : sparse_format::dia_gpu, std::move(offsets)};
    return on_cpu ? choose_cpu_format(pattern) : sliced_for_gpu(pattern.has_triples(), pattern.bandwidth());
}

format_choice guess_gpu_format(const index_span& starts, const index_span& columns) {
    if (starts.owner || columns.owner || starts.size < 16) return sliced_for_gpu(false, 0);
    // The middle row of a grid is on its edge, but one at an irrational fraction seldom is.
    const auto row = static_cast<std::size_t>(0.381966 * static_cast<double>(starts.size));
    std::vector<std::int32_t> offsets = offsets_in_row(starts, columns, row);
    if (offsets.empty()) return sliced_for_gpu(false, 0);
    if (offsets == offsets_in_row(starts, columns, row + 1)) return {sparse_format::dia_gpu, std::move(offsets)};
    bool has_triples = offsets.size() % 3 == 0;
    for (std::size_t k = 0; has_triples && k < offsets.size(); k += 3)
        has_triples = offsets[k + 2] == std::int64_t{offsets[k]} + 2;
    return sliced_for_gpu(has_triples, std::max<std::int64_t>(-std::int64_t{offsets.front()}, offsets.back()));
}

template <real T>
stored_pointer<T> store(const checked_csr<T>& matrix, const format_choice& choice) {
    stored_pointer<T> stored = lay_out(matrix, choice);
    stored->fill(matrix);
    return stored;
}

template stored_pointer<float> store(const checked_csr<float>&, const format_choice&);
template stored_pointer<double> store(const checked_csr<double>&, const format_choice&);
template stored_pointer<double_float> store(const checked_csr<double_float>&, const format_choice&);

} // namespace orime::detail
