// The processes of mpirun.
#include "distributed/communicator_state.hpp"
#include "distributed/set_up.hpp"
#include "output.hpp"
#include "ranks.hpp"

#include <orime/mpi/solvers.hpp>

#include <chrono>
#include <thread>

namespace orime::command {
namespace {

class mpi_ranks : public ranks {
public:
    mpi_ranks() {
        count_ = world_.size();
        count_on_node_ = detail::communicator_state::of(world_).node.ranks;
        is_root_ = world_.rank() == 0;
    }

    csr_matrix read_matrix(const std::string& path) override {
        mpi::matrix_share share = mpi::read_matrix_market(world_, path);
        adopt(share.rows);
        return std::move(share.own_rows);
    }
    void partition_evenly(std::int64_t rows) override { adopt({world_, rows}); }
    void partition_by_nonzeros(std::span<const std::int64_t> row_start) override {
        adopt(partition_.balanced(row_start));
    }

    void agree(const std::function<void()>& work) override { world_.agree(work); }

    device choose_device(const std::optional<std::string>& name) override {
        world_ = mpi::communicator(MPI_COMM_WORLD, name.value_or(""));
        agree([&] { static_cast<void>(name ? device(*name) : device()); });
        return world_.device();
    }

    std::vector<double> scatter(std::vector<double> whole) override {
        std::vector<double> own(static_cast<std::size_t>(rows_.size()));
        detail::move_runs(world_, detail::all_on_first(world_, global_rows_), partition_.cuts(), whole.data(),
                          own.data());
        return own;
    }

    std::vector<double> gather(std::vector<double> own) override {
        std::vector<double> whole(static_cast<std::size_t>(is_root_ ? global_rows_ : 0));
        detail::move_runs(world_, partition_.cuts(), detail::all_on_first(world_, global_rows_), own.data(),
                          whole.data());
        return whole;
    }

    std::vector<double> ask(std::span<const position> places, const std::function<double(position)>& answer) override {
        return detail::owners_of(partition_).ask(places, answer);
    }

    std::vector<std::int64_t> number_by_graph(const csr_matrix& matrix, int unknowns) override {
        return mpi::number_by_graph(partition_, matrix.row_start, matrix.column, unknowns);
    }

    iterative_solver<double> solver_for(csr_matrix matrix, const solver_request& wanted) override {
        return set_up({std::move(matrix.row_start), std::move(matrix.column)}, std::move(matrix.value), wanted);
    }
    iterative_solver<float> solver_for(const csr_matrix& matrix, std::vector<float> values,
                                       const solver_request& wanted) override {
        return set_up({matrix.row_start, matrix.column}, std::move(values), wanted);
    }
    iterative_solver<double_float> solver_for(const csr_matrix& matrix, std::vector<double_float> values,
                                              const solver_request& wanted) override {
        return set_up({matrix.row_start, matrix.column}, std::move(values), wanted);
    }

    void finish() override {
        MPI_Barrier(world_.native()); // The launcher may end all as soon as one exits with a code.
        MPI_Finalize();
    }

    // Each rank that fails tells all the others. The lowest prints, and aborts the job if some have not failed.
    void fail(std::string_view message, int code) override {
        using namespace std::chrono_literals;
        std::vector<MPI_Request> sent(static_cast<std::size_t>(count_));
        for (int rank = 0; MPI_Request & request : sent)
            MPI_Isend(nullptr, 0, MPI_BYTE, rank++, 0, notices_.native(), &request);
        int failed = 0;
        int lowest = world_.rank();
        const auto start = std::chrono::steady_clock::now();
        while (failed < count_ && std::chrono::steady_clock::now() - start < (lowest == world_.rank() ? 1s : 5s)) {
            int has_come = 0;
            MPI_Status notice;
            MPI_Iprobe(MPI_ANY_SOURCE, 0, notices_.native(), &has_come, &notice);
            if (has_come == 0) {
                std::this_thread::yield();
                continue;
            }
            MPI_Recv(nullptr, 0, MPI_BYTE, notice.MPI_SOURCE, 0, notices_.native(), MPI_STATUS_IGNORE);
            lowest = std::min(lowest, notice.MPI_SOURCE);
            ++failed;
        }
        if (lowest == world_.rank())
            print_message(failed == count_ ? std::string(message)
                                           : "rank " + std::to_string(lowest) + ": " + std::string(message));
        if (failed < count_) MPI_Abort(MPI_COMM_WORLD, code);
        MPI_Waitall(count_, sent.data(), MPI_STATUSES_IGNORE);
        MPI_Barrier(notices_.native());
        MPI_Finalize();
    }

private:
    template <class T>
    iterative_solver<T> set_up(detail::local_pattern pattern, std::vector<T> values, const solver_request& wanted) {
        const auto [parts, ghosts] =
            detail::set_up_over_ranks(partition_, std::move(pattern), std::move(values),
                                      wanted.is_cg ? detail::krylov_method::cg : detail::krylov_method::bicgstab,
                                      {wanted.setup.preconditioner, wanted.setup.near_null, wanted.numbering});
        MPI_Allreduce(&ghosts, &largest_halo_, 1, MPI_INT64_T, MPI_MAX, world_.native());
        if (wanted.is_cg) return cg_solver<T>(parts);
        return bicgstab_solver<T>(parts);
    }

    void pass_along_ranks(std::span<std::byte> value, const std::function<void()>& update) override {
        detail::messages chain(world_);
        if (!is_root_) chain.receive(value, world_.rank() - 1);
        chain.wait();
        update();
        if (world_.rank() + 1 < count_) chain.send(value, world_.rank() + 1);
        chain.wait();
        MPI_Bcast(value.data(), static_cast<int>(value.size()), MPI_BYTE, count_ - 1, world_.native());
    }

    void adopt(const mpi::partition& rows) {
        partition_ = rows;
        rows_ = detail::own_run(rows);
        global_rows_ = rows.size();
    }

    mpi::communicator notices_; ///< Notices of failure have their own, as they may come at any time.
    mpi::communicator world_;
    mpi::partition partition_{world_, 0};
};

} // namespace

std::unique_ptr<ranks> join_mpi_ranks() { return std::make_unique<mpi_ranks>(); }

} // namespace orime::command
