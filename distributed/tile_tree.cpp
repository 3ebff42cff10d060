#include "distributed/tile_tree.hpp"

#include <numeric>

namespace orime::detail {
namespace {

constexpr std::int32_t join_step = -1;

/// Halves the box until take(box) returns true, and calls join() after each pair. Of the dimensions that have several
/// tiles, the one with the most iterations is cut, so that the boxes are near to cubes, as blocks are.
template <class Take, class Join>
void bisect(const tiling& tiles, const Take& take, const Join& join) {
    if (take(tiles)) return;
    const auto length = [&](std::size_t d) { return tiles.tiles_along(d) > 1 ? tiles.box[d].size() : 0; };
    const std::size_t d = std::ranges::max({0UL, 1UL, 2UL, 3UL}, {}, length);
    tiling low = tiles, high = tiles;
    low.box[d].last = high.box[d].first = tiles.box[d].first + (tiles.tiles_along(d) + 1) / 2 * tiles.tile[d];
    bisect(low, take, join);
    bisect(high, take, join);
    join();
}

std::vector<std::uint64_t> run_steps(std::span<const std::int32_t> steps, const tile_values& reduction,
                                     const std::uint64_t* values) {
    const std::size_t parts = reduction.identity.size();
    std::vector<std::uint64_t> stack;
    for (const std::int32_t step : steps) {
        if (step == join_step) {
            reduction.join(&stack[stack.size() - 2 * parts], &stack[stack.size() - parts]);
            stack.resize(stack.size() - parts);
        } else {
            for (std::size_t k = 0; k < parts; ++k) stack.push_back(values[to_bits(step) * parts + k]);
        }
    }
    return stack;
}

} // namespace

tile_tree::tile_tree(const grid_blocks& grid, int own_rank, int ranks) : counts_(to_bits(ranks)) {
    if (grid.tiles.tiles() == 0) return;
    const tiling own{grid.iterations_of(own_rank), grid.tiles.tile};
    const auto take_tile = [&](const tiling& part) {
        if (part.tiles() == 1) own_.push_back(static_cast<std::int32_t>(own.tile_at(point_in(part.box, 0))));
        return part.tiles() == 1;
    };
    const auto take_box = [&](const tiling& part) {
        const int owner = grid.owner_of_iteration(point_in(part.box, 0));
        if (owner != grid.owner_of_iteration(point_in(part.box, volume_of(part.box) - 1))) return false;
        shared_.push_back(owner);
        ++counts_[to_bits(owner)];
        if (owner == own_rank) bisect(part, take_tile, [&] { own_.push_back(join_step); });
        return true;
    };
    bisect(grid.tiles, take_box, [&] { shared_.push_back(join_step); });

    std::vector<int> next(counts_.size());
    std::exclusive_scan(counts_.begin(), counts_.end(), next.begin(), 0);
    for (std::int32_t& step : shared_)
        if (step != join_step) step = next[to_bits(step)]++;
}

std::vector<std::uint64_t> tile_tree::combine(const tile_values& own_tiles, const mpi::communicator& ranks) const {
    if (shared_.empty()) return own_tiles.identity;
    const std::vector<std::uint64_t> own = run_steps(own_, own_tiles, own_tiles.words.data());
    std::vector<int> words = counts_, starts(counts_.size());
    for (int& count : words) count *= static_cast<int>(own_tiles.identity.size());
    std::exclusive_scan(words.begin(), words.end(), starts.begin(), 0);
    std::vector<std::uint64_t> all(to_bits(starts.back() + words.back()));
    MPI_Allgatherv(own.data(), static_cast<int>(own.size()), MPI_UINT64_T, all.data(), words.data(), starts.data(),
                   MPI_UINT64_T, ranks.native());
    return run_steps(shared_, own_tiles, all.data());
}

} // namespace orime::detail
