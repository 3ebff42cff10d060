// A V-cycle as the preconditioner of a solver in the precision T.
#pragma once

#include "solvers/multigrid/finest.hpp"
#include "solvers/multigrid/hierarchy.hpp"

#include <orime/multigrid.hpp>

namespace orime::detail {

template <real T>
class multigrid {
public:
    /// The matrix has no zero on its diagonal, and the vectors have been checked. `fixed` is as in matrix_properties.
    multigrid(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed, const near_null_vectors& near_null,
              const multigrid_settings& settings);

    /// Over ranks, the matrix is square in the window, whose nodes have `size` rows. `fixed`, the vectors, and later r
    /// and z, have only the own rows.
    multigrid(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed, const near_null_vectors& near_null,
              const multigrid_settings& settings, node_window nodes, int size);

    /// The matrix has the same pattern as before. If it throws, another update must succeed before a launch.
    void update(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed);

    /// Launches z = M^-1 r. `size` need only be within many orders of magnitude of r . |D|^-1 r.
    void launch(const array<T>& r, const scalar<T>& size, array<T>& z);

    [[nodiscard]] std::vector<multigrid_level> levels() const { return levels_; }

private:
    using precision = set_up_precision<T>;

    /// Sets `scale_`, and calls use(the finest level's matrix).
    template <class Use>
    void with_finest(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed, const Use& use);

    multigrid(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed, const near_null_vectors& near_null,
              const multigrid_settings& settings, int size);

    node_window nodes_;
    block_shape shape_;
    array<T> scale_; ///< It is 1 / sqrt|diagonal|, with the diagonal's sign.
    std::optional<hierarchy<precision>> hierarchy_;
    std::vector<multigrid_level> levels_;
};

extern template class multigrid<float>;
extern template class multigrid<double>;
extern template class multigrid<double_float>;

} // namespace orime::detail
