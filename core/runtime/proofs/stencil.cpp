// Checks how a loop over ranks accesses its distributed arrays, and finds the halos that it needs.
#include "core/runtime/proofs/refusals.hpp"

#include <fmt/format.h>

#include <map>

namespace orime::detail {
namespace {

/// Converts `found` to global indices, and returns its greatest distance from the iteration's own point in any
/// dimension. Returns nothing if it lies outside the global array.
std::optional<std::int64_t> find_distance(const footprint& launch, const footprint::point& where,
                                          const array_block& block, ir::reached_element& found) {
    const std::span<const std::int64_t> extents = launch.extents_of(*found.access);
    const std::size_t split = to_bits(block.split);
    const std::array own = launch.indices_at(where);
    std::int64_t distance = 0;
    bool is_inside = true;
    for (std::size_t d = 0; d < extents.size(); ++d) {
        std::int64_t& along = (*found.index)[d];
        if (d < split) {
            is_inside &= along >= 0 && along < extents[d];
            continue;
        }
        along += block.origin[d - split];
        is_inside &= block.is_periodic[d - split] || (along >= 0 && along < block.extents[d - split]);
        distance = std::max(distance, std::abs(along - own[d - split]));
    }
    return is_inside ? std::optional(distance) : std::nullopt;
}

/// Throws input_error for a forbidden access. Returns whether it may be to another point than the iteration's own.
bool check_access(const footprint& launch, const footprint::point& where, const array_block& block,
                  ir::reached_element found) {
    if (!found.index) return true;
    const std::optional<std::int64_t> distance = find_distance(launch, where, block, found);
    const auto refusal = [&](std::string_view cause) {
        return input_error(fmt::format("{} {} {} in {}, {}", describe(launch.work()), verb_of(*found.access),
                                       launch.describe(found), launch.describe(where), cause));
    };
    if (!distance && found.is_certain)
        throw refusal("which is out of bounds; give the grid a border, make it periodic, or guard the access");
    if (distance != 0 && distance && found.access->op != opcode::load)
        throw refusal("but a loop over ranks writes only at its own point; let each point gather what it needs");
    if (distance && *distance > block.halo)
        throw refusal(
            "which is beyond the halo; give the grid a wider one, or make it periodic and do not wrap the index");
    return distance != 0;
}

/// Returns the directions in which an access may leave the block. One of which nothing is known may leave it in all.
direction_set directions_of(const array_block& block, std::span<const std::optional<ir::index_bounds>> indices) {
    direction_set found(1);
    std::size_t digit = 1;
    for (std::size_t d = 0; const std::optional<ir::index_bounds>& index : indices.subspan(to_bits(block.split))) {
        const std::int64_t own = -block.origin[d];
        const bool is_known = index && index->dimension == static_cast<int>(d) &&
                              std::max(own - index->least, index->most - own) <= block.halo;
        const direction_set earlier = found;
        if (!is_known || index->least < own) found |= earlier << digit;
        if (!is_known || index->most > own) found |= earlier << 2 * digit;
        digit *= 3;
        ++d;
    }
    return found.reset(0);
}

} // namespace

std::vector<halo_read> check_stencil(const footprint& launch) {
    const resolved_loop& work = launch.work();
    const auto block_in = [&](const ir::array_access& access) -> const array_block* {
        const array_block* block = distributed_block(work, launch.operand_of(access));
        return block != nullptr && std::ssize(access.indices) - block->split == work.code->rank ? block : nullptr;
    };
    std::map<std::size_t, halo_read> reads;
    const auto bounds = launch.bounds();
    for (std::size_t k = 0; const ir::array_access& access : work.kernel->indices().accesses()) {
        const array_block* block = block_in(access);
        const direction_set directions = block != nullptr ? directions_of(*block, bounds[k]) : direction_set();
        if (const std::size_t operand = launch.operand_of(access); access.op == opcode::load && directions.any())
            reads.try_emplace(operand, halo_read{operand, {}}).first->second.directions |= directions;
        ++k;
    }

    std::vector<footprint::point> samples = launch.corners();
    samples.push_back(launch.centre());
    for (const footprint::point& where : samples) {
        for (const bool at_last_trip : {false, true}) {
            for (const ir::reached_element& found : launch.at(where, at_last_trip)) {
                const array_block* block = block_in(*found.access);
                if (block == nullptr || !check_access(launch, where, *block, found)) continue;
                if (const auto read = reads.find(launch.operand_of(*found.access)); read != reads.end())
                    read->second.is_seen = true;
            }
        }
    }
    std::vector<halo_read> listed;
    listed.reserve(reads.size());
    for (const auto& [operand, read] : reads) listed.push_back(read);
    return listed;
}

} // namespace orime::detail
