// Looks up entries of a CSR matrix on the host, across processes.
#pragma once

#include "core/support/thread_pool.hpp"
#include "solvers/sparse/row_owners.hpp"

#include <orime/csr.hpp>
#include <orime/double_float.hpp>

#include <algorithm>
#include <atomic>

namespace orime::detail {

/// This process's entries, and those of the others that its own are compared with.
template <real T>
class entry_finder {
public:
    entry_finder(std::span<const std::int64_t> start, std::span<const std::int32_t> column, std::span<const T> value,
                 const row_owners& comm)
        : start_(start), column_(column), value_(value), own_(comm.own) {
        if (!columns_ascend()) sort_and_merge();
        if (comm.sum(own_.size()) > own_.size()) list_remote_entries();
        remote_values_ = comm.ask(remote_positions_, [this](matrix_position place) {
            return place.column == diagonal_query ? diagonal_if_alone(place.row) : at(place.row, place.column);
        });
    }
    entry_finder(const entry_finder&) = delete;
    entry_finder& operator=(const entry_finder&) = delete;

    [[nodiscard]] bool is_own(std::int32_t row) const { return own_.contains(row); }

    // The search has no branch that depends on the columns, since a processor could not predict it.
    [[nodiscard]] double at(std::int32_t row, std::int32_t column) const {
        if (!is_own(row)) return answer({row, column});
        std::size_t place = start_of(row);
        std::size_t length = start_of(row + 1) - place;
        for (; length > 1; length -= length / 2) place += column_[place + length / 2] <= column ? length / 2 : 0;
        return length == 1 && column_[place] == column ? cast<double>(value_[place]) : 0;
    }

    /// Gives the diagonal of a row that has no other nonzero, and else zero.
    [[nodiscard]] double diagonal_if_alone(std::int32_t row) const {
        if (!is_own(row)) return answer({row, diagonal_query});
        for (std::size_t k = start_of(row); k < start_of(row + 1); ++k)
            if (column_[k] != row && value_[k] != T{0}) return 0;
        return at(row, row);
    }

    /// Calls work(visit) on threads. visit(f) calls f(row, column, value) for the entries in a run of the own rows.
    template <class Work>
    void for_each_in_parallel(const Work& work) const {
        run_in_chunks(static_cast<std::size_t>(own_.size()), value_.size(), [&](std::size_t first, std::size_t last) {
            work([&](const auto& f) {
                for (auto row = own_.first + static_cast<std::int64_t>(first);
                     row < own_.first + static_cast<std::int64_t>(last); ++row)
                    for (std::size_t k = start_of(row), end = start_of(row + 1); k < end; ++k)
                        f(static_cast<std::int32_t>(row), column_[k], cast<double>(value_[k]));
            });
        });
    }

private:
    static constexpr std::int32_t diagonal_query = -1; ///< In place of a column, it asks for diagonal_if_alone.

    [[nodiscard]] std::size_t start_of(std::int64_t row) const {
        return static_cast<std::size_t>(start_[static_cast<std::size_t>(row - own_.first)]);
    }

    [[nodiscard]] double answer(matrix_position place) const {
        return remote_values_[static_cast<std::size_t>(std::ranges::lower_bound(remote_positions_, place) -
                                                       remote_positions_.begin())];
    }

    [[nodiscard]] bool columns_ascend() const {
        std::atomic<bool> ascend = true;
        run_in_chunks(static_cast<std::size_t>(own_.size()), value_.size(), [&](std::size_t first, std::size_t last) {
            for (std::size_t row = first; row < last; ++row) {
                const auto end = column_.begin() + start_[row + 1];
                if (std::adjacent_find(column_.begin() + start_[row], end, std::greater_equal()) != end) ascend = false;
            }
        });
        return ascend;
    }

    void sort_and_merge() {
        std::vector<std::pair<std::int32_t, T>> entries;
        own_start_ = {0};
        for (std::int64_t row = own_.first; row < own_.last; ++row) {
            entries.clear();
            for (std::size_t k = start_of(row); k < start_of(row + 1); ++k) entries.emplace_back(column_[k], value_[k]);
            std::ranges::sort(entries);
            for (std::int32_t previous = -1; const auto& [column, value] : entries) {
                if (std::exchange(previous, column) == column) {
                    own_value_.back() += value;
                } else {
                    own_column_.push_back(column);
                    own_value_.push_back(value);
                }
            }
            own_start_.push_back(std::ssize(own_column_));
        }
        start_ = own_start_;
        column_ = own_column_;
        value_ = own_value_;
    }

    void list_remote_entries() {
        for (std::int64_t row = own_.first; row < own_.last; ++row)
            for (std::size_t k = start_of(row); k < start_of(row + 1); ++k)
                if (const std::int32_t column = column_[k]; !is_own(column))
                    remote_positions_.insert(
                        remote_positions_.end(),
                        {{column, static_cast<std::int32_t>(row)}, {column, column}, {column, diagonal_query}});
        std::ranges::sort(remote_positions_);
        remote_positions_.erase(std::unique(remote_positions_.begin(), remote_positions_.end()),
                                remote_positions_.end());
    }

    std::span<const std::int64_t> start_;
    std::span<const std::int32_t> column_;
    std::span<const T> value_;
    index_run own_;
    std::vector<std::int64_t> own_start_;
    std::vector<std::int32_t> own_column_;
    std::vector<T> own_value_;
    std::vector<matrix_position> remote_positions_;
    std::vector<double> remote_values_;
};

} // namespace orime::detail
