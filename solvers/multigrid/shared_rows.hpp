// Moves the rows of a level's matrices between ranks. In the products of the set-up, the columns of the next level keep
// their global numbers. For a process alone, each function gives back what it was given.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"
#include "solvers/multigrid/node_window.hpp"

namespace orime::detail {

/// Gives a matrix the rows of a window's ghosts.
class row_import {
public:
    row_import() = default;
    /// `from` has the own rows from the row `first` on. It is collective, as the other functions are.
    row_import(shared_pattern from, std::int64_t first, const node_window& to);

    template <std::floating_point Real>
    [[nodiscard]] block_view<Real> values(block_view<Real> from) const {
        if (!entries_.is_shared()) return from;
        block_matrix<Real> all({pattern, from.height, from.width});
        entries_.fetch(*from.value.owner, first_entry_, from.height * from.width, all.value);
        return all;
    }
    /// Gives the owners the values that this rank has computed in their rows.
    template <std::floating_point Real>
    void send_back(block_matrix<Real>& matrix) const {
        entries_.send_back(matrix.value, matrix.height * matrix.width);
    }

    shared_pattern pattern;

private:
    node_window entries_;
    std::int64_t first_entry_ = 0;
};

/// Gives the window whose ghosts are the other ranks' columns in the pattern.
[[nodiscard]] node_window window_of_columns(const csr_pattern& pattern, const node_window& columns);

/// Gives the window whose ghosts are the other ranks' rows that have an entry in this rank's `columns`.
[[nodiscard]] node_window window_of_rows(const csr_pattern& pattern, const node_window& rows,
                                         const node_window& columns);

/// Lays the own rows, from the row `first` on, out for a window. No entry moves. With `columns`, those become places.
[[nodiscard]] shared_pattern in_window(const shared_pattern& from, std::int64_t first, const node_window& rows,
                                       const node_window* columns = nullptr);

} // namespace orime::detail
