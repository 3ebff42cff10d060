#include "core/runtime/api/shared_loop.hpp"

#include "core/runtime/api/halo_exchange.hpp"
#include "core/runtime/memory/storage.hpp"
#include "core/runtime/proofs/refusals.hpp"
#include "core/runtime/resolve/resolve.hpp"

#include <orime/error.hpp>
#include <orime/graph.hpp>

namespace orime::detail {
namespace {

using piece_list = std::vector<std::shared_ptr<const loop_piece>>;

void submit_piece(const resolved_loop& whole, const index_box& items, piece_list& pieces) {
    if (volume_of(items) == 0) return;
    loop_request work = static_cast<const loop_request&>(whole);
    for (std::size_t d = 0; d < to_bits(whole.code->rank); ++d)
        work.extents[d] = {whole.extents[d].first + items[d].first, whole.extents[d].first + items[d].last};
    loop_piece piece{{items, whole.share->tile}};
    const auto parts = static_cast<std::size_t>(whole.kernel->result_count());
    if (parts > 0)
        piece.results = make_row_storage(piece.tiles(), parts * tree::partial_bytes, "the leaves of reductions");
    // The piece gets dummy results. Otherwise the host would have to download the real ones in order to set them.
    for (operand& result : std::span(work.operands).last(parts))
        result = {0, nullptr, make_scalar_storage(tree::partial_bytes)};
    work.share.reset();
    work.piece = pieces.emplace_back(std::make_shared<const loop_piece>(std::move(piece)));
    submit(std::move(work));
}

/// Returns the whole tiles within `inner`, or no items at all.
index_box shrink_to_tiles(index_box inner, const index_box& own, const grid_point& tile) {
    for (std::size_t d = 0; d < max_loop_rank; ++d) {
        inner[d].first = (inner[d].first + tile[d] - 1) / tile[d] * tile[d];
        if (inner[d].last < own[d].last) inner[d].last = inner[d].last / tile[d] * tile[d];
        if (inner[d].size() <= 0) return box_of_run({});
    }
    return inner;
}

/// Submits what lies around the interior, as two slabs for each dimension.
void submit_shell(const resolved_loop& work, const index_box& interior, piece_list& pieces) {
    index_box rest = work.share->own;
    if (volume_of(interior) == 0) return submit_piece(work, rest, pieces);
    for (std::size_t d = 0; d < max_loop_rank; ++d) {
        const index_run all = rest[d];
        for (const index_run side : {index_run{all.first, interior[d].first}, index_run{interior[d].last, all.last}}) {
            rest[d] = side;
            submit_piece(work, rest, pieces);
        }
        rest[d] = interior[d];
    }
}

/// Lists the parts of the result that are an item's position, as the index of op::argmin is.
std::vector<std::size_t> find_positions(const ir::function& body) {
    ir::per_value<bool> is_position(body);
    std::vector<std::size_t> found;
    std::size_t part = 0;
    for (value_id id = 0; id < body.size(); ++id) {
        const ir::statement& next = body[id];
        is_position[id] =
            (next.op == opcode::parameter && next.immediate == 0) ||
            std::ranges::any_of(next.operands, [&](value_id k) { return k != no_value && is_position[k]; });
        if (next.op != opcode::result) continue;
        if (is_position[id]) found.push_back(part);
        ++part;
    }
    return found;
}

void copy_tiles(const resolved_loop& work, const loop_piece& piece, std::span<const std::size_t> positions,
                std::span<std::uint64_t> words) {
    const std::span<const ir::parameter> parts = work.kernel->results();
    const tiling own{work.share->own, piece.tile};
    index_box whole = box_of_run({});
    for (std::size_t d = 0; d < to_bits(work.code->rank); ++d) whole[d] = {0, work.counts[d]};

    // A piece's tiles lie side by side among the rank's, up to a dimension in which it is narrower than the block.
    const std::int64_t tiles = piece.tiles();
    std::int64_t line = 1;
    for (std::size_t d = max_loop_rank; d-- > 0;) {
        line *= piece.tiles_along(d);
        if (piece.box[d] != own.box[d]) break;
    }
    const auto* columns = static_cast<const std::byte*>(read_on_host(*piece.results));
    for (std::int64_t first = 0; first < tiles; first += line) {
        std::uint64_t* value = &words[to_bits(own.tile_at(point_in(piece.box_of(first), 0))) * parts.size()];
        for (std::int64_t tile = first; tile < first + line; ++tile, value += parts.size()) {
            for (std::size_t k = 0; k < parts.size(); ++k) {
                const std::size_t bytes = ir::size_of(parts[k].type);
                std::memcpy(value + k, columns + k * to_bits(tiles) * tree::partial_bytes + to_bits(tile) * bytes,
                            bytes);
            }
            for (const std::size_t k : positions)
                value[k] = to_bits(position_in(whole, point_in(piece.box_of(tile), from_bits<std::int64_t>(value[k]))));
        }
    }
}

void finish_reduction(const resolved_loop& work, const piece_list& pieces, std::span<const std::size_t> positions) {
    const std::span<const ir::parameter> parts = work.kernel->results();
    tile_values own{work.code->join, {}, {}};
    for (const operand& part : std::span(work.operands).last(2 * parts.size()).first(parts.size()))
        own.identity.push_back(part.bits);
    own.words.resize(to_bits(tiling{work.share->own, work.share->tile}.tiles()) * parts.size());
    for (const auto& piece : pieces) copy_tiles(work, *piece, positions, own.words);

    const std::vector<std::uint64_t> root = work.share->combine(own);
    for (std::size_t k = 0; const operand& result : std::span(work.operands).last(parts.size())) {
        auto* cell = static_cast<std::byte*>(write_on_host(*result.owner));
        std::memcpy(cell + result.bits, &root[k], ir::size_of(parts[k].type));
        ++k;
    }
}

} // namespace

void submit_shared(loop_request request) {
    std::optional<runtime_lock> lock(std::in_place);
    const resolved_loop work = resolve(std::move(request));
    if (work.code->gang_rank > 0 || work.code->is_scan || work.spread.sequential)
        throw input_error(describe(work) + " is shared among ranks, so it can have no gangs, scan or sequential order");
    const halo_exchange halos(work, refuse_provable_faults(work));
    lock.reset();

    const bool reduces = work.kernel->is_reduction();
    const index_box interior =
        shrink_to_tiles(halos.interior(), work.share->own, reduces ? work.share->tile : grid_point{1, 1, 1, 1});
    piece_list pieces;
    halos.begin();
    submit_piece(work, interior, pieces);
    halos.end();
    submit_shell(work, interior, pieces);
    halos.note_writes();
    if (!reduces) return;
    const auto positions = work.code->rank > 1 ? find_positions(work.kernel->body()) : std::vector<std::size_t>();
    host_step_now([work, pieces, positions] { finish_reduction(work, pieces, positions); });
}

} // namespace orime::detail
