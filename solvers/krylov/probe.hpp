// What products with random vectors tell about a matrix whose entries are out of reach.
#pragma once

#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

#include <optional>

namespace orime::detail {

/// A penalty is at least this many times the diagonal of any ordinary row.
inline constexpr double min_penalty_ratio = 1000;

/// Statistics of (A x)(i) / x(i) for a few vectors x. These all equal the diagonal in a row that has nothing else.
template <real T>
struct row_quotients {
    array<T> first;  ///< The first x has powers of two, so that the division is exact.
    array<T> size;   ///< The largest magnitude, which is near that of the diagonal if A is definite.
    array<T> spread; ///< The largest distance from the first.
};

struct symmetry_probe {
    bool is_symmetric;
    bool is_negative; ///< Whether u . A u is negative for a random u.
};

/// Its vectors depend on the rows' numbers alone, so every device and every partition finds the same.
template <real T>
class matrix_probe {
public:
    matrix_probe(device_rows rows, product<T> multiply) : rows_(std::move(rows)), multiply_(std::move(multiply)) {}

    /// A times a vector that is always the same.
    [[nodiscard]] array<T> fingerprint() const;
    [[nodiscard]] bool are_same(const array<T>& fingerprint, const array<T>& other) const;

    [[nodiscard]] row_quotients<T> quotients() const;

    /// Finds matrix_properties::fixed.
    [[nodiscard]] std::optional<array<T>> fixed_rows(const row_quotients<T>& found) const;

    /// Whether some rows are almost all diagonal, and that diagonal is far above those of all other rows.
    [[nodiscard]] bool has_penalties(const row_quotients<T>& found) const;

    /// The same for a matrix whose diagonal is known. One product usually rules them out.
    [[nodiscard]] bool has_penalties(const array<T>& diagonal) const;

    /// Compares u . A v with v . A u, with each row scaled to size 1. It leaves out the rows and columns whose size is
    /// zero, and those for which `left_out`, if there is one, is not.
    [[nodiscard]] symmetry_probe test_symmetry(const array<T>& size, const std::optional<array<T>>& left_out) const;

private:
    [[nodiscard]] array<T> random_vector(int draw) const;
    [[nodiscard]] array<T> times_part(const array<T>& marks, bool is_marked) const;
    [[nodiscard]] array<T> times(const array<T>& x) const;

    device_rows rows_;
    product<T> multiply_;
};

extern template class matrix_probe<float>;
extern template class matrix_probe<double>;
extern template class matrix_probe<double_float>;

} // namespace orime::detail
