// Each entry goes to the ranks of its row and of its mirror's under an even partition. Only when the rows are assembled
// are their lengths known, and then they move to the balanced one.
#include "distributed/communicator_state.hpp"
#include "solvers/io/entries.hpp"
#include "solvers/io/finish_rows.hpp"

#include <orime/mpi/solvers.hpp>

#include <algorithm>
#include <numeric>

namespace orime {
namespace detail {
namespace {

constexpr int entries_tag = 1;

class growing_list {
public:
    /// Room that is never written costs nothing.
    explicit growing_list(std::size_t likely) { reserve(likely); }

    matrix_entry* add(std::size_t count) {
        if (list_.size + count > capacity_) reserve(2 * (list_.size + count));
        return list_.storage.get() + std::exchange(list_.size, list_.size + count);
    }
    entry_list take() { return std::move(list_); }

private:
    void reserve(std::size_t capacity) {
        auto larger = std::make_unique_for_overwrite<matrix_entry[]>(capacity);
        std::ranges::copy(list_.entries(), larger.get());
        list_.storage = std::move(larger);
        capacity_ = capacity;
    }

    entry_list list_;
    std::size_t capacity_ = 0;
};

/// An empty message ends a rank's entries.
void send_entries(const mpi::communicator& ranks, std::span<const matrix_entry> entries, int rank) {
    MPI_Send(entries.data(), static_cast<int>(entries.size_bytes()), MPI_BYTE, rank, entries_tag, ranks.native());
}

void receive_entries(const mpi::communicator& ranks, growing_list& own) {
    for (int bytes = 1; bytes > 0;) {
        MPI_Status status;
        MPI_Probe(0, entries_tag, ranks.native(), &status);
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        MPI_Recv(own.add(static_cast<std::size_t>(bytes) / sizeof(matrix_entry)), bytes, MPI_BYTE, 0, entries_tag,
                 ranks.native(), MPI_STATUS_IGNORE);
    }
}

void scatter_entries(line_reader& reader, const matrix_header& header, const mpi::partition& rows, growing_list& own) {
    std::vector<std::vector<matrix_entry>> send_buffers(rows.cuts().size() - 1);
    stream_entries(reader, header, [&](std::span<const matrix_entry> block) {
        for (const matrix_entry& entry : block) {
            const std::size_t owner = owner_of(rows.cuts(), entry.row);
            send_buffers[owner].push_back(entry);
            if (header.symmetry == matrix_symmetry::general) continue;
            if (const std::size_t other = owner_of(rows.cuts(), entry.column); other != owner)
                send_buffers[other].push_back(entry);
        }
        std::ranges::copy(send_buffers[0], own.add(send_buffers[0].size()));
        for (int rank = 0; std::vector<matrix_entry> & buffer : send_buffers) {
            if (rank > 0 && !buffer.empty()) send_entries(rows.ranks(), buffer, rank);
            buffer.clear();
            ++rank;
        }
    });
}

/// The entries before each of `to`'s cuts, in the whole matrix.
cut_list entry_cuts(const mpi::partition& from, const csr_matrix& matrix, const cut_list& to) {
    cut_list cuts;
    for (const std::int64_t row : to)
        cuts.push_back(
            matrix.row_start[static_cast<std::size_t>(std::clamp(row, from.first(), from.last()) - from.first())]);
    MPI_Allreduce(MPI_IN_PLACE, cuts.data(), static_cast<int>(cuts.size()), MPI_INT64_T, MPI_SUM,
                  from.ranks().native());
    return cuts;
}

void move_rows(csr_matrix& matrix, const mpi::partition& from, const mpi::partition& to) {
    const auto move = [&]<class T>(std::vector<T>& items, const cut_list& before, const cut_list& after,
                                   std::size_t spare) {
        const auto rank = static_cast<std::size_t>(from.ranks().rank());
        std::vector<T> moved(spare + static_cast<std::size_t>(after[rank + 1] - after[rank]));
        move_runs(from.ranks(), before, after, items.data() + spare, moved.data() + spare);
        items = std::move(moved);
    };
    const cut_list before = entry_cuts(from, matrix, from.cuts()), after = entry_cuts(from, matrix, to.cuts());
    move(matrix.column, before, after, 0);
    move(matrix.value, before, after, 0);
    std::vector<std::int64_t>& start = matrix.row_start;
    std::adjacent_difference(start.begin(), start.end(), start.begin());
    move(start, from.cuts(), to.cuts(), 1);
    std::partial_sum(start.begin(), start.end(), start.begin());
    matrix.rows = own_run(to).size();
}

} // namespace
} // namespace detail

mpi::matrix_share mpi::read_matrix_market(const communicator& ranks, const std::filesystem::path& path) {
    std::optional<detail::line_reader> reader;
    struct {
        detail::matrix_header header;
        std::int64_t plausible_entries = 0;
    } file;
    ranks.agree([&] {
        if (ranks.rank() != 0) return;
        detail::refuse_foreign_format(reader.emplace(path));
        file.header = read_header(*reader, read_first_line(*reader));
        file.plausible_entries =
            require_memory(*reader, file.header, 1.0 / ranks.size(), detail::communicator_state::of(ranks).node.ranks);
    });
    MPI_Bcast(&file, sizeof file, MPI_BYTE, 0, ranks.native());
    const partition even(ranks, file.header.rows);

    detail::growing_list own(static_cast<std::size_t>(file.plausible_entries / ranks.size() * 3 / 2));
    if (!reader) detail::receive_entries(ranks, own);
    std::exception_ptr failure;
    try {
        if (reader) detail::scatter_entries(*reader, file.header, even, own);
    } catch (...) {
        failure = std::current_exception();
    }
    for (int rank = 1; reader && rank < ranks.size(); ++rank) detail::send_entries(ranks, {}, rank);

    csr_matrix matrix;
    ranks.agree([&] {
        if (failure) std::rethrow_exception(failure);
        matrix = finish_rows(detail::file_position(path), file.header, own.take(), detail::own_run(even));
    });
    const partition rows = even.balanced(matrix.row_start);
    if (rows.cuts() != even.cuts()) detail::move_rows(matrix, even, rows);
    return {rows, std::move(matrix)};
}

} // namespace orime
