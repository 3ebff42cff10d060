// Gives the rows of a system new numbers, and moves them to the ranks that own those.
#pragma once

#include "distributed/local_rows.hpp"
#include "solvers/krylov/solver_parts.hpp"

namespace orime::detail {

class renumbering : public row_mover {
public:
    /// Collective. `numbers` are the new ones of this rank's rows in `from`. Throws input_error unless the ranks
    /// together have each number once.
    renumbering(const mpi::partition& from, std::span<const std::int64_t> numbers, const mpi::partition& to);

    void to_solver(const void* given, void* moved, std::size_t row_bytes) const override;
    void to_user(const void* moved, void* given, std::size_t row_bytes) const override;

    template <class T>
    [[nodiscard]] std::vector<T> moved(const std::vector<T>& given) const {
        std::vector<T> own(rows_);
        to_solver(given.data(), own.data(), sizeof(T));
        return own;
    }
    /// Moves what a matrix has for each entry. `start` is that of the given rows, and `moved_start` of the moved ones.
    template <class T>
    [[nodiscard]] std::vector<T> moved(std::vector<T> entries, std::span<const std::int64_t> start,
                                       std::span<const std::int64_t> moved_start) const {
        auto lists = pack(sent_, entries.data(), sizeof(T), start);
        entries = std::vector<T>();
        lists = trade(ranks_, lists);
        std::vector<T> own(to_bits(moved_start.back()));
        unpack(received_, lists, own.data(), sizeof(T), moved_start);
        return own;
    }
    [[nodiscard]] std::vector<std::int64_t> moved_starts(std::span<const std::int64_t> start) const;

private:
    using row_lists = std::vector<std::vector<std::int32_t>>;
    using byte_lists = std::vector<std::vector<std::byte>>;

    /// With an empty `start`, each row has one item.
    static byte_lists pack(const row_lists& rows, const void* items, std::size_t bytes,
                           std::span<const std::int64_t> start);
    static void unpack(const row_lists& rows, const byte_lists& lists, void* items, std::size_t bytes,
                       std::span<const std::int64_t> start);

    mpi::communicator ranks_;
    std::size_t rows_;
    row_lists sent_;     ///< These given rows go to each rank.
    row_lists received_; ///< Those from each rank become these.
};

/// Collective. Replaces each column by its new number, which the rank of its row has in `numbers`.
void renumber_columns(const mpi::partition& rows, std::span<const std::int64_t> numbers, local_pattern& pattern);

} // namespace orime::detail
