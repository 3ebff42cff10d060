// What grids and sparse rows have in common.
#include "distributed/rank_share.hpp"

#include <orime/error.hpp>
#include <orime/mpi/loop.hpp>

#include <fmt/format.h>

#include <cstring>

namespace orime::detail {
namespace {

/// Calls copy(position in `outer`, position in `inner`, length) for each line of the inner box.
template <class Copy>
void for_each_line(const index_box& outer, const index_box& inner, std::size_t dimensions, const Copy& copy) {
    const std::int64_t length = inner[dimensions - 1].size();
    for (std::int64_t k = 0; k < volume_of(inner); k += length)
        copy(to_bits(position_in(outer, point_in(inner, k))), to_bits(k), to_bits(length));
}

} // namespace

void require_same_domain(const distribution& one, const distribution& other, const char* action) {
    if (&one != &other)
        throw input_error(fmt::format("{} was given an array that belongs to another grid or other rows", action));
}

std::uint64_t hash_of_cuts(const distribution& where) {
    const auto bytes = std::as_bytes(std::span(where.blocks));
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return where.blocks.size() == 1 ? 0 : std::hash<std::string_view>{}(text);
}

// In a loop of another rank than the grid's, an extent may count something else, such as the values at a point.
void block_range::limit(std::span<extent> later) const {
    for (std::size_t d = 1; d < dimensions && d <= later.size(); ++d) {
        extent& along = later[d - 1];
        if (later.size() + 1 != dimensions && along != extent{0, extents[d]}) return;
        const bool rises = along.step > 0;
        const std::int64_t gap = rises ? stored[d].first - along.first : along.first - (stored[d].last - 1);
        if (gap > 0 && along.step != 0) along.first += ((gap - 1) / std::abs(along.step) + 1) * along.step;
        along.last = rises ? std::min(along.last, stored[d].last) : std::max(along.last, stored[d].first - 1);
    }
}

loop_request request_over(const distribution& where, std::vector<std::shared_ptr<storage>> named) {
    const auto share = std::make_shared<rank_share>(*where.share);
    share->domain = &where;
    share->cuts = where.cuts;
    share->named = std::move(named);
    loop_request work{.device = access::state(where.halo->target), .share = share};
    for (std::size_t d = 0; d < max_loop_rank; ++d)
        work.extents[d] = {where.border[d], where.extents[d] - where.border[d]};
    return work;
}

void gather_blocks(const distribution& where, std::size_t dimensions, std::size_t element_bytes, const void* stored,
                   void* whole) {
    const mpi::communicator& ranks = where.halo->ranks;
    const index_box& own = where.blocks[to_bits(ranks.rank())];
    std::vector<std::byte> block(to_bits(volume_of(own)) * element_bytes);
    for_each_line(where.stored, own, dimensions, [&](std::size_t from, std::size_t to, std::size_t length) {
        std::memcpy(&block[to * element_bytes], static_cast<const std::byte*>(stored) + from * element_bytes,
                    length * element_bytes);
    });
    messages posted(ranks);
    if (ranks.rank() > 0) posted.send(block, 0);
    posted.wait();

    index_box all;
    std::ranges::transform(where.extents, all.begin(), [](std::int64_t extent) { return index_run{0, extent}; });
    for (int rank = 0; ranks.rank() == 0 && rank < ranks.size(); ++rank) {
        block.resize(to_bits(volume_of(where.blocks[to_bits(rank)])) * element_bytes);
        if (rank > 0) posted.receive(block, rank);
        posted.wait();
        for_each_line(all, where.blocks[to_bits(rank)], dimensions,
                      [&](std::size_t to, std::size_t from, std::size_t length) {
                          std::memcpy(static_cast<std::byte*>(whole) + to * element_bytes, &block[from * element_bytes],
                                      length * element_bytes);
                      });
    }
}

} // namespace orime::detail
