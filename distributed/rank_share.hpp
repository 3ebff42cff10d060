// A loop's share on one rank, whose reductions end in one collective call.
#pragma once

#include "distributed/tile_tree.hpp"

#include <orime/mpi/communicator.hpp>

namespace orime::detail {

class rank_share : public loop_share {
public:
    /// This is for one dimension, whose `own_items` are whole leaves. All of them are interior.
    rank_share(mpi::communicator ranks, index_run own_items, std::int64_t items);
    /// This is for several dimensions.
    rank_share(mpi::communicator ranks, std::shared_ptr<const tile_tree> tree)
        : ranks_(std::move(ranks)), tree_(std::move(tree)) {}

    [[nodiscard]] std::vector<std::uint64_t> combine(const tile_values& own_tiles) const override;
    void agree(const std::function<void()>& check) const override { ranks_.agree(check); }

private:
    mpi::communicator ranks_;
    std::shared_ptr<const tile_tree> tree_;
};

} // namespace orime::detail
