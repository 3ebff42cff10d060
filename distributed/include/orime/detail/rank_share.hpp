// A loop's share on one rank, whose reductions end in one MPI_Allreduce.
#pragma once

#include <orime/mpi/partition.hpp>

namespace orime::detail {

class rank_share : public loop_share {
public:
    /// All of its items are interior.
    explicit rank_share(const mpi::partition& items) : ranks_(items.ranks()) { own = interior = own_run(items); }

    void merge(tree_nodes& own_nodes) const override;
    void agree(const std::function<void()>& check) const override { ranks_.agree(check); }

private:
    mpi::communicator ranks_;
};

} // namespace orime::detail
