// A counting sort into bands of rows, each of which one thread then finishes within its cache. Every step is stable,
// so the number of threads changes no sum. Between the steps, a band's range of the matrix's values holds the indices
// of the entries that belong there, so the sort needs no memory of its own.
#include "solvers/io/assemble.hpp"

#include "core/support/thread_pool.hpp"
#include "solvers/io/band_sorter.hpp"
#include "solvers/io/large_vectors.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <numeric>
#include <utility>

namespace orime::detail {
namespace {

/// The rows in a band are 2 to this power.
int band_shift(std::size_t rows, std::size_t nonzeros) {
    constexpr std::size_t nonzeros_in_cache = 1U << 14;
    constexpr std::size_t most_bands = 2048; // Indices are written to all of them at once.
    const std::size_t bands = std::clamp<std::size_t>(std::max(nonzeros, rows) / nonzeros_in_cache, 1, most_bands);
    return std::countr_zero(std::bit_floor(rows / bands | 1U));
}

/// Judges by the first few entries.
bool is_scattered(std::span<const matrix_entry> entries, int shift) {
    constexpr std::size_t sample = 128;
    std::bitset<sample> bands;
    for (const matrix_entry& entry : entries.first(std::min(sample, entries.size())))
        bands.set(static_cast<std::size_t>(entry.row >> shift) % sample);
    return bands.count() > sample / 4;
}

/// Brings the entries of each band together within runs that fit the cache, so that a shuffled file is not fetched
/// from memory one entry at a time.
void cluster_by_band(std::span<matrix_entry> entries, std::size_t first_row, int shift, std::size_t bands) {
    constexpr std::size_t run_length = 1U << 14;
    const auto band = [=](const matrix_entry& entry) {
        return (static_cast<std::size_t>(entry.row) - first_row) >> shift;
    };
    std::vector<matrix_entry> original;
    std::vector<std::uint32_t> offsets;
    for (std::size_t first = 0; first < entries.size(); first += run_length) {
        const auto run = entries.subspan(first, std::min(run_length, entries.size() - first));
        if (!is_scattered(run, shift)) continue;
        original.assign(run.begin(), run.end());
        offsets.assign(bands, 0);
        for (const matrix_entry& entry : original) ++offsets[band(entry)];
        std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), 0U);
        for (const matrix_entry& entry : original) run[offsets[band(entry)]++] = entry;
    }
}

class assembler {
public:
    assembler(const matrix_header& header, std::span<matrix_entry> entries, index_run rows)
        : entries_(entries), symmetry_(header.symmetry), first_row_(static_cast<std::size_t>(rows.first)),
          rows_(static_cast<std::size_t>(rows.size())),
          shift_(band_shift(rows_, entries.size() * (symmetry_ == matrix_symmetry::general ? 1 : 2))),
          bands_((rows_ + (std::size_t{1} << shift_) - 1) >> shift_), threads_(threads_for(entries.size())) {
        matrix_.rows = rows.size();
        matrix_.columns = header.columns;
    }

    assembly assemble() && {
        scatter_indices();
        matrix_.row_start = zeros<std::int64_t>(rows_ + 1);
        std::vector<band_sorter> sorters(threads_);
        run_tasks(bands_, threads_, [&](std::size_t band, std::size_t thread) { finish(band, sorters[thread]); });
        const bool had_repeats = close_gaps();
        return {std::move(matrix_), had_repeats};
    }

private:
    [[nodiscard]] std::size_t first_of(std::size_t chunk) const { return entries_.size() * chunk / chunks_; }

    /// Calls visit(band, index). The index is twice the entry's position in the list, plus 1 for its mirror image.
    template <class Visitor>
    void for_each_nonzero(std::size_t chunk, Visitor visit) const {
        const std::span<const matrix_entry> entries = entries_;
        const bool mirrors = symmetry_ != matrix_symmetry::general;
        const int shift = shift_;
        const std::size_t first_row = first_row_, rows = rows_;
        for (std::size_t k = first_of(chunk), last = first_of(chunk + 1); k < last; ++k) {
            const matrix_entry& entry = entries[k];
            const std::size_t row = static_cast<std::size_t>(entry.row) - first_row;
            const std::size_t column = static_cast<std::size_t>(entry.column) - first_row;
            if (row < rows) visit(row >> shift, 2 * k);
            if (mirrors && row != column && column < rows) visit(column >> shift, 2 * k + 1);
        }
    }

    void scatter_indices() {
        std::vector<std::vector<std::size_t>> offsets(chunks_);
        run_tasks(chunks_, threads_, [&](std::size_t chunk, std::size_t) {
            if (symmetry_ == matrix_symmetry::general)
                cluster_by_band(entries_.subspan(first_of(chunk), first_of(chunk + 1) - first_of(chunk)), first_row_,
                                shift_, bands_);
            std::vector<std::size_t> counts(bands_);
            for_each_nonzero(chunk, [&](std::size_t band, std::size_t) { ++counts[band]; });
            offsets[chunk] = std::move(counts);
        });

        std::size_t total = 0;
        for (std::size_t band = 0; band < bands_; ++band) {
            for (std::vector<std::size_t>& next : offsets) next[band] = std::exchange(total, total + next[band]);
            band_start_.push_back(total);
        }

        allocate_nonzeros(matrix_, total);
        run_tasks(chunks_, threads_, [&](std::size_t chunk, std::size_t) {
            for_each_nonzero(chunk, [next = offsets[chunk].data(), indices = matrix_.value.data()](std::size_t band,
                                                                                                   std::size_t index) {
                indices[next[band]++] = std::bit_cast<double>(index);
            });
        });
    }

    void gather(std::span<const double> indices, std::span<matrix_entry> nonzeros) const {
        constexpr std::size_t lookahead = 96;
        const matrix_entry* const entries = entries_.data();
        const bool negates = symmetry_ == matrix_symmetry::skew;
        for (std::size_t k = 0; k < indices.size(); ++k) {
            if (k + lookahead < indices.size())
                __builtin_prefetch(entries + std::bit_cast<std::size_t>(indices[k + lookahead]) / 2, 0, 2);
            const auto index = std::bit_cast<std::size_t>(indices[k]);
            matrix_entry entry = entries[index / 2];
            // Without a branch, which a shuffled file would defeat.
            const std::int32_t swap = (entry.row ^ entry.column) & -static_cast<std::int32_t>(index % 2);
            entry.row ^= swap;
            entry.column ^= swap;
            if (negates && index % 2 != 0) entry.value = -entry.value;
            nonzeros[k] = entry;
        }
    }

    [[nodiscard]] std::span<std::int64_t> row_ends(std::size_t band) {
        const std::size_t first = band << shift_;
        return std::span(matrix_.row_start).subspan(first + 1, std::min(std::size_t{1} << shift_, rows_ - first));
    }

    void finish(std::size_t band, band_sorter& sorter) {
        const std::size_t start = band_start_[band];
        const std::size_t count = band_start_[band + 1] - start;
        gather(std::span(matrix_.value).subspan(start, count), sorter.input_buffer(count));
        sorter.store(matrix_, first_row_ + (band << shift_), row_ends(band), start);
    }

    /// A band with repeats does not fill its range. Tells whether there was one.
    bool close_gaps() {
        std::ptrdiff_t gap = 0;
        for (std::size_t band = 0; band < bands_; ++band) {
            const auto start = static_cast<std::ptrdiff_t>(band_start_[band]);
            const std::ptrdiff_t end = row_ends(band).back();
            if (gap > 0) {
                const auto move_down = [&](auto first) { std::copy(first + start, first + end, first + start - gap); };
                move_down(matrix_.column.begin());
                move_down(matrix_.value.begin());
                for (std::int64_t& row_end : row_ends(band)) row_end -= gap;
            }
            gap += static_cast<std::ptrdiff_t>(band_start_[band + 1]) - end;
        }
        matrix_.column.resize(static_cast<std::size_t>(matrix_.row_start.back()));
        matrix_.value.resize(matrix_.column.size());
        return gap > 0;
    }

    std::span<matrix_entry> entries_;
    matrix_symmetry symmetry_;
    std::size_t first_row_;
    std::size_t rows_;
    int shift_;
    std::size_t bands_;
    std::size_t threads_;
    std::size_t chunks_ = 4 * threads_; ///< The list is cut into this many chunks.
    std::vector<std::size_t> band_start_{0};
    csr_matrix matrix_;
};

} // namespace

assembly assemble_csr(const matrix_header& header, std::span<matrix_entry> entries, index_run rows) {
    return assembler(header, entries, rows).assemble();
}

} // namespace orime::detail
