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

class ranks {
public:
    virtual ~ranks() = default;

    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] int count_on_machine() const { return count_on_machine_; }
    /// The first reads and writes the files, and prints.
    [[nodiscard]] bool is_first() const { return is_first_; }
    /// This process's rows, as the last of the next three calls left them.
    [[nodiscard]] index_run rows() const { return rows_; }
    [[nodiscard]] std::int64_t all_rows() const { return all_rows_; }

    /// The rows that it gives this process.
    virtual csr_matrix read_matrix(const std::string& path);
    virtual void share_evenly(std::int64_t rows);
    virtual void share_by_nonzeros(std::span<const std::int64_t> /*row_start*/) {}

    /// If `work` throws in one process, this throws in all.
    virtual void agree(const std::function<void()>& work) { work(); }
    virtual device choose_device(const std::optional<std::string>& name) { return name ? device(*name) : device(); }

    /// From the whole vector in the first process to each one's rows, and back.
    virtual std::vector<double> scatter(std::vector<double> whole) { return whole; }
    virtual std::vector<double> gather(std::vector<double> own) { return own; }
    /// Has the owner of each position's row answer for it. The positions ascend.
    virtual std::vector<double> ask(std::span<const position> places, const std::function<double(position)>& answer);

    /// Each process in turn applies `update` to the value, and all get the last one's result.
    template <class Value, class Update>
        requires std::is_trivially_copyable_v<Value>
    Value in_turn(Value value, const Update& update) {
        pass_on(std::as_writable_bytes(std::span(&value, 1)), [&] { update(value); });
        return value;
    }
    std::int64_t sum(std::int64_t own) {
        return in_turn(std::int64_t{0}, [own](std::int64_t& total) { total += own; });
    }

    /// This one may take the matrix apart,
    virtual cg_solver<double> solver_for(csr_matrix matrix, const cg_setup& setup);
    /// and these the values that take the place of its own.
    virtual cg_solver<float> solver_for(const csr_matrix& matrix, std::vector<float> values, const cg_setup& setup);
    virtual cg_solver<double_float> solver_for(const csr_matrix& matrix, std::vector<double_float> values,
                                               const cg_setup& setup);

    /// The last call of a run that has a report or a help text.
    virtual void finish() {}
    /// Or that of one that has failed, which need not be collective. One process prints its message, and all end.
    virtual void fail(std::string_view message, int code);

protected:
    virtual void pass_on(std::span<std::byte> /*value*/, const std::function<void()>& update) { update(); }

    int count_ = 1;
    int count_on_machine_ = 1;
    bool is_first_ = true;
    index_run rows_;
    std::int64_t all_rows_ = 0;
};

/// Those of the launcher, if there is one. Without it, MPI does not start.
[[nodiscard]] std::unique_ptr<ranks> join_ranks();
[[nodiscard]] std::unique_ptr<ranks> join_mpi_ranks();

} // namespace orime::command
