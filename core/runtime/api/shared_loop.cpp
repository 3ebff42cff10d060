#include "core/runtime/api/shared_loop.hpp"

#include "core/runtime/memory/storage.hpp"
#include "core/runtime/proofs/refusals.hpp"
#include "core/runtime/resolve/resolve.hpp"

#include <orime/error.hpp>
#include <orime/graph.hpp>

#include <array>

namespace orime::detail {
namespace {

using piece_list = std::array<std::shared_ptr<const loop_piece>, 3>;

std::shared_ptr<const loop_piece> submit_piece(const resolved_loop& whole, index_run items) {
    loop_request work = static_cast<const loop_request&>(whole);
    loop_piece piece{items, leaf_length(whole.items)};
    const auto parts = static_cast<std::size_t>(whole.kernel->result_count());
    if (parts > 0)
        piece.results = make_row_storage(piece.leaves(), parts * tree::partial_bytes, "the leaves of reductions");
    // The piece gets dummy results. Otherwise the host would have to download the real ones in order to set them.
    for (operand& result : std::span(work.operands).last(parts))
        result = {0, nullptr, make_scalar_storage(tree::partial_bytes)};
    work.share.reset();
    auto planned = std::make_shared<const loop_piece>(std::move(piece));
    work.piece = planned;
    if (items.size() > 0) submit(std::move(work));
    return planned;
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

void finish_reduction(const resolved_loop& work, const piece_list& pieces) {
    const auto count = static_cast<std::size_t>(work.kernel->result_count());
    const std::span parts = work.kernel->results();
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

// This function and the next use host steps, because a graph must repeat their work at each pass.
void require_fresh_halos(const resolved_loop& work, std::span<const std::size_t> halo_readers) {
    for (const std::size_t k : halo_readers) {
        const std::shared_ptr<storage>& array = work.operands[k].owner;
        if (work.share->refreshes(*array)) continue;
        host_step_now([array, fields = work.kernel->use_of(k).touched, name = describe(work, k)] {
            const runtime_lock lock;
            if ((storage::holder_of(array)->stale_in_halo.value_or(field_set()) & fields).any())
                throw input_error(name + " is read at other points than the loop's own, but its halo has not been "
                                         "exchanged since a loop wrote it; name it in mpi::loop(grid, array)");
        });
    }
}

void note_stale_halos(const resolved_loop& work) {
    for (const std::size_t k : work.kernel->used_arrays()) {
        if (work.operands[k].split < 0) continue;
        const std::shared_ptr<storage>& array = work.operands[k].owner;
        const bool is_refreshed = work.share->refreshes(*array);
        if (!is_refreshed && !parameter_of(work, k).written) continue;
        host_step_now([array, is_refreshed, written = work.kernel->use_of(k).written] {
            const runtime_lock lock;
            std::optional<field_set>& stale = storage::holder_of(array)->stale_in_halo;
            stale = is_refreshed || !stale ? written : *stale | written;
        });
    }
}

} // namespace

void submit_shared(loop_request request) {
    std::optional<runtime_lock> lock(std::in_place);
    const resolved_loop work = resolve(std::move(request));
    if (work.code->gang_rank > 0 || work.code->is_scan || work.spread.sequential)
        throw input_error(describe(work) + " is shared among ranks, so it can have no gangs, scan or sequential order");
    const loop_share& share = *work.share;
    for (const std::size_t k : work.kernel->used_arrays())
        if (share.has_halos && work.operands[k].split >= 0 &&
            to_bits(distributed_number(work, k, distributed_operands::cuts)) != share.cuts)
            throw input_error(describe(work, k) + " belongs to a grid or to rows that the ranks share in another way");
    std::vector<std::size_t> halo_readers;
    std::ranges::copy(refuse_provable_faults(work), std::back_inserter(halo_readers));
    lock.reset();

    if (share.has_halos) require_fresh_halos(work, halo_readers);
    piece_list pieces;
    share.begin_exchange();
    pieces[1] = submit_piece(work, share.interior);
    share.end_exchange();
    pieces[0] = submit_piece(work, {share.own.first, share.interior.first});
    pieces[2] = submit_piece(work, {share.interior.last, share.own.last});
    if (share.has_halos) note_stale_halos(work);
    if (work.kernel->is_reduction()) host_step_now([work, pieces] { finish_reduction(work, pieces); });
}

} // namespace orime::detail
