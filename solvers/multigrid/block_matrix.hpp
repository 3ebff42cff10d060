// The one sparse format of the multigrid: CSR whose entries are dense blocks. A node is a row or a column of blocks.
#pragma once

#include "solvers/sparse/csr_pattern.hpp"
#include "solvers/sparse/vector_ref.hpp"

#include <orime/record.hpp>

#include <algorithm>
#include <bit>

namespace orime::detail {

/// A node with more neighbours than this is left to the smoother, or it would fill the coarser levels.
inline constexpr std::int64_t most_neighbours = 1000;

using shared_pattern = std::shared_ptr<const csr_pattern>;

struct block_shape {
    shared_pattern pattern;
    int height = 1;
    int width = 1;

    [[nodiscard]] std::int64_t rows() const { return pattern->rows() * height; }
    [[nodiscard]] std::int64_t values() const { return pattern->entries() * height * width; }
    [[nodiscard]] bool is_scalar() const { return height * width == 1; }
    [[nodiscard]] device_rows each_row() const { return {pattern->target, rows()}; }
};

/// The blocks follow each other, and each is stored by rows.
template <std::floating_point Real>
struct block_matrix : block_shape {
    block_matrix() = default;
    /// Its values are zero.
    explicit block_matrix(const block_shape& shape) : block_shape(shape), value(values()) {}

    array<Real> value;
};

/// It borrows its values, as the finest level may the user's, or keeps a matrix that was moved into it.
template <std::floating_point Real>
struct block_view : block_shape {
    block_view(const block_shape& shape, vector_ref<const Real> given) : block_shape(shape), value(given) {}
    block_view(const block_matrix<Real>& matrix) : block_view(matrix, matrix.value) {}
    block_view(block_matrix<Real>&& matrix)
        : block_shape(matrix), kept(std::make_shared<const array<Real>>(std::move(matrix.value))), value(*kept) {}

    std::shared_ptr<const array<Real>> kept;
    vector_ref<const Real> value;
};

/// Gives a size of a block, as a constant unless `Known` is 0. The kernels for single numbers pass `true`, which is 1.
template <int Known>
auto block_size(const auto& size) {
    if constexpr (Known > 0)
        return Known;
    else
        return size;
}

/// A loop in which 2^shift neighbouring lanes share each row.
struct lanes_in_rows {
    /// `work` is the number of things in all rows, of which a lane should get about one.
    lanes_in_rows(const csr_pattern& pattern, std::int64_t work, int most_shift)
        : shift(std::min(static_cast<int>(std::bit_width(to_bits(work / (pattern.rows() + 1) / 2))), most_shift)),
          items{pattern.target, pattern.rows() << shift} {}

    /// Its kernel takes the shift after its index.
    [[nodiscard]] auto named(std::string_view label) const { return items.with(label, shift); }

    int shift;
    device_rows items;
};

/// Gives the share of `item` in the run from `first` to `last`, in a loop of lanes_in_rows.
auto share_of_lane(auto item, auto shift, auto first, auto last) {
    const auto lanes = std::int64_t{1} << shift;
    return range(first + (item & (lanes - 1)), last, lanes);
}

/// Gives the rows of one of the `parts` that the threads of a CPU take.
auto rows_of_part(auto part, auto parts, auto rows) { return range(rows * part / parts, rows * (part + 1) / parts); }

} // namespace orime::detail
