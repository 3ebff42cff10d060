// MPI applies an operation that does not commute to neighbouring ranks only, in any grouping. Merging nodes is exactly
// associative, so the grouping changes no bit.
#include "distributed/rank_share.hpp"

#include "distributed/tree_nodes.hpp"

namespace orime::detail {
namespace {

/// An operation has no argument of the user's, so the datatype carries the reduction that it belongs to.
int reduction_key() {
    static const int key = [] {
        int made = 0;
        MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &made, nullptr);
        return made;
    }();
    return key;
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature.
void merge_neighbours(void* left, void* right, int* count, MPI_Datatype* type) {
    const tree_nodes* reduction = nullptr;
    int found = 0;
    MPI_Type_get_attr(*type, reduction_key(), static_cast<void*>(&reduction), &found);
    if (*count > 0) reduction->merge(static_cast<const std::uint64_t*>(left), static_cast<std::uint64_t*>(right));
}

} // namespace

rank_share::rank_share(mpi::communicator ranks, index_run own_items, std::int64_t items) : ranks_(std::move(ranks)) {
    tile[0] = leaf_length(items);
    own = interior = box_of_run(own_items);
}

std::vector<std::uint64_t> rank_share::combine(const tile_values& own_tiles) const {
    if (tree_) return tree_->combine(own_tiles, ranks_);
    const std::size_t parts = own_tiles.identity.size();
    tree_nodes own_nodes(own_tiles.join, parts, (own[0].first + tile[0] - 1) / tile[0]);
    for (std::size_t k = 0; k < own_tiles.words.size(); k += parts) own_nodes.add_leaf(&own_tiles.words[k]);

    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(static_cast<int>(own_nodes.words().size()), MPI_UINT64_T, &type);
    MPI_Type_commit(&type);
    MPI_Type_set_attr(type, reduction_key(), &own_nodes);
    MPI_Op operation = MPI_OP_NULL;
    MPI_Op_create(merge_neighbours, 0, &operation);
    MPI_Allreduce(MPI_IN_PLACE, own_nodes.words().data(), 1, type, operation, ranks_.native());
    MPI_Op_free(&operation);
    MPI_Type_free(&type);
    return own_nodes.root(own_tiles.identity);
}

} // namespace orime::detail
