// The processes that solve one system together. This class is a process alone; mpi_ranks.cpp has those of mpirun.
// Every function that is virtual is collective.
#pragma once

#include "solvers/sparse/require_symmetric.hpp"

#include <orime/cg.hpp>
#include <orime/detail/share.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace orime::command {

using detail::index_run;
using position = detail::matrix_position;

struct solver_request {
    bool is_cg;
    cg_setup setup;
    std::vector<std::int64_t> numbering; ///< It is empty if the rows keep their numbers.
};

class ranks {
public:
    virtual ~ranks() = default;

    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] int count_on_node() const { return count_on_node_; }
    /// Rank 0 reads and writes the files, and prints.
    [[nodiscard]] bool is_root() const { return is_root_; }
    /// This process's rows, as the last of the next three calls left them.
    [[nodiscard]] index_run rows() const { return rows_; }
    [[nodiscard]] std::int64_t global_rows() const { return global_rows_; }

    /// Partitions the matrix, and gives this process's rows.
    virtual csr_matrix read_matrix(const std::string& path);
    virtual void partition_evenly(std::int64_t rows);
    virtual void partition_by_nonzeros(std::span<const std::int64_t> /*row_start*/) {}

    /// If `work` throws in one process, this throws in all.
    virtual void agree(const std::function<void()>& work) { work(); }
    virtual device choose_device(const std::optional<std::string>& name) { return name ? device(*name) : device(); }

    /// These move a whole vector from rank 0 to each process's rows, and back.
    virtual std::vector<double> scatter(std::vector<double> whole) { return whole; }
    virtual std::vector<double> gather(std::vector<double> own) { return own; }
    /// Evaluates `answer` at each position, on the rank that owns its row. The positions ascend.
    virtual std::vector<double> ask(std::span<const position> places, const std::function<double(position)>& answer);

    /// Each process in turn applies `update` to the value, and all get the last one's result.
    template <class Value, class Update>
        requires std::is_trivially_copyable_v<Value>
    Value fold_in_rank_order(Value value, const Update& update) {
        pass_along_ranks(std::as_writable_bytes(std::span(&value, 1)), [&] { update(value); });
        return value;
    }
    std::int64_t sum(std::int64_t own) {
        return fold_in_rank_order(std::int64_t{0}, [own](std::int64_t& total) { total += own; });
    }

    /// Gives the rows new numbers from a graph partitioner.
    virtual std::vector<std::int64_t> number_by_graph(const csr_matrix& matrix, int unknowns);

    /// Sets up a solver. It may reuse the matrix's storage.
    virtual iterative_solver<double> solver_for(csr_matrix matrix, const solver_request& wanted);
    /// These use `values` in place of the matrix's own.
    virtual iterative_solver<float> solver_for(const csr_matrix& matrix, std::vector<float> values,
                                               const solver_request& wanted);
    virtual iterative_solver<double_float> solver_for(const csr_matrix& matrix, std::vector<double_float> values,
                                                      const solver_request& wanted);
    /// Returns the most elements of x that a rank gets from others in a product of the last solver.
    [[nodiscard]] std::int64_t largest_halo() const { return largest_halo_; }

    /// Ends a run that has printed a report or a help text.
    virtual void finish() {}
    /// Ends a run that has failed, and need not be collective. One process prints its message, and all end.
    virtual void fail(std::string_view message, int code);

protected:
    virtual void pass_along_ranks(std::span<std::byte> /*value*/, const std::function<void()>& update) { update(); }

    int count_ = 1;
    int count_on_node_ = 1;
    bool is_root_ = true;
    index_run rows_;
    std::int64_t global_rows_ = 0;
    std::int64_t largest_halo_ = 0;
};

/// Gives the launcher's ranks, if there is one. Without it, MPI does not start.
[[nodiscard]] std::unique_ptr<ranks> join_ranks();
/// Only ranks can renumber a system, so this makes a process alone the one rank of a job.
void become_a_rank(std::unique_ptr<ranks>& comm);
[[nodiscard]] std::unique_ptr<ranks> join_mpi_ranks();

} // namespace orime::command
