#include "core/runtime/shared_loop.hpp"

#include "core/runtime/lock.hpp"
#include "core/runtime/proofs/refusals.hpp"
#include "core/runtime/storage.hpp"

#include <orime/error.hpp>
#include <orime/graph.hpp>

#include <array>

namespace orime::detail {
namespace {

using piece_list = std::array<std::shared_ptr<const loop_piece>, 3>;

std::shared_ptr<const loop_piece> submit_piece(step work, index_run items) {
    loop_piece piece{items, leaf_length(count_items(work))};
    const auto parts = static_cast<std::size_t>(work.code->traced->result_count());
    if (parts > 0)
        piece.results = make_row_storage(piece.leaves(), parts * tree::partial_bytes, "the leaves of reductions");
    // The device must not take the real results for its own, or the host would have to fetch them to set them.
    for (operand& result : std::span(work.operands).last(parts))
        result = {0, nullptr, make_scalar_storage(tree::partial_bytes)};
    work.share.reset();
    work.piece = std::make_shared<const loop_piece>(std::move(piece));
    if (items.size() > 0) submit(work);
    return work.piece;
}

void add_leaves(const loop_piece& piece, std::span<const ir::parameter> parts, tree_nodes& nodes) {
    const auto leaves = static_cast<std::size_t>(piece.leaves());
    if (leaves == 0) return;
    const auto* columns = static_cast<const std::byte*>(read_on_host(*piece.results));
    std::vector<std::uint64_t> value(parts.size());
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
        for (std::size_t k = 0; k < parts.size(); ++k) {
            const std::size_t bytes = ir::size_of(parts[k].type);
            std::memcpy(&value[k], columns + k * leaves * tree::partial_bytes + leaf * bytes, bytes);
        }
        nodes.add_leaf(value.data());
    }
}

void finish_reduction(const step& work, const piece_list& pieces) {
    const auto count = static_cast<std::size_t>(work.code->traced->result_count());
    const std::span parts = work.code->traced->results();
    const std::int64_t length = pieces[0]->leaf_length;
    tree_nodes nodes(work.code->join, count, (work.share->own.first + length - 1) / length);
    for (const auto& piece : pieces) add_leaves(*piece, parts, nodes);
    work.share->merge(nodes);

    std::vector<std::uint64_t> identity;
    for (const operand& part : std::span(work.operands).last(2 * count).first(count)) identity.push_back(part.bits);
    const std::vector<std::uint64_t> root = nodes.root(identity);
    for (std::size_t k = 0; const operand& result : std::span(work.operands).last(count)) {
        auto* cell = static_cast<std::byte*>(write_on_host(*result.owner));
        std::memcpy(cell + result.bits, &root[k], ir::size_of(parts[k].type));
        ++k;
    }
}

// Both go through steps on the host, because a graph must make them at each pass.
void require_fresh_halos(const step& work, std::span<const std::size_t> halo_readers) {
    for (const std::size_t k : halo_readers) {
        const std::shared_ptr<storage>& array = work.operands[k].owner;
        if (work.share->refreshes(*array)) continue;
        host_step_now([array, fields = work.code->traced->use_of(k).touched, name = describe(work, k)] {
            const auto lock = lock_runtime();
            if ((storage::holder_of(array)->stale_in_halo.value_or(field_set()) & fields).any())
                throw input_error(name + " is read at other points than the loop's own, but its halo has not been "
                                         "exchanged since a loop wrote it; name it in mpi::loop(grid, array)");
        });
    }
}

void note_stale_halos(const step& work) {
    for (const std::size_t k : work.code->traced->used_arrays()) {
        if (work.operands[k].split < 0) continue;
        const std::shared_ptr<storage>& array = work.operands[k].owner;
        const bool is_refreshed = work.share->refreshes(*array);
        if (!is_refreshed && !parameter_of(work, k).written) continue;
        host_step_now([array, is_refreshed, written = work.code->traced->use_of(k).written] {
            const auto lock = lock_runtime();
            std::optional<field_set>& stale = storage::holder_of(array)->stale_in_halo;
            stale = is_refreshed || !stale ? written : *stale | written;
        });
    }
}

} // namespace

void submit_shared(const step& work) {
    if (work.code->gang_rank > 0 || work.code->is_scan || work.spread.sequential)
        throw input_error(describe(work) + " is shared among ranks, so it can have no gangs, scan or sequential order");
    const loop_share& share = *work.share;
    for (const std::size_t k : work.code->traced->used_arrays())
        if (share.has_halos && work.operands[k].split >= 0 &&
            to_bits(distributed_number(work, k, distributed_operands::cuts)) != share.cuts)
            throw input_error(describe(work, k) + " belongs to a grid or to rows that the ranks share in another way");
    const std::span<const std::size_t> halo_readers = refuse_provable_faults(work);
    if (share.has_halos) require_fresh_halos(work, halo_readers);
    piece_list pieces;
    share.begin_exchange();
    pieces[1] = submit_piece(work, share.interior);
    share.end_exchange();
    pieces[0] = submit_piece(work, {share.own.first, share.interior.first});
    pieces[2] = submit_piece(work, {share.interior.last, share.own.last});
    if (share.has_halos) note_stale_halos(work);
    if (work.code->traced->is_reduction()) host_step_now([work, pieces] { finish_reduction(work, pieces); });
}

} // namespace orime::detail
