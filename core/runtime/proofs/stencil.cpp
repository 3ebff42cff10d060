// Checks how a loop over ranks accesses its distributed arrays.
#include "core/runtime/proofs/refusals.hpp"

#include <fmt/format.h>

#include <set>

namespace orime::detail {
namespace {

/// Converts `found` to global indices, and returns its distance from the iteration's own point in row-major order.
/// Returns nothing if it lies outside the global array.
std::optional<std::int64_t> find_distance(const footprint& launch, const footprint::point& where,
                                          ir::reached_element& found) {
    const resolved_loop& work = launch.work();
    const std::size_t k = launch.operand_of(*found.access);
    const std::span<const std::int64_t> extents = launch.extents_of(*found.access);
    const std::size_t split = to_bits(work.operands[k].split);
    const auto number = [&](std::size_t which) { return distributed_number(work, k, which); };
    (*found.index)[split] += number(distributed_operands::origin);

    const std::array own = launch.indices_at(where);
    std::int64_t distance = 0;
    for (std::size_t d = 0; d < extents.size(); ++d) {
        const std::int64_t along = (*found.index)[d];
        if (along < 0 || along >= (d == split ? number(distributed_operands::whole_extent) : extents[d])) return {};
        if (d >= split) distance = distance * extents[d] + along - own[d - split];
    }
    return distance;
}

/// Throws input_error for a forbidden access. Returns whether it may be to another point than the iteration's own.
bool check_access(const footprint& launch, const footprint::point& where, ir::reached_element found) {
    if (!found.index) return true;
    const std::int64_t reach =
        distributed_number(launch.work(), launch.operand_of(*found.access), distributed_operands::reach);
    const std::optional<std::int64_t> distance = find_distance(launch, where, found);
    const auto refusal = [&](std::string_view cause) {
        return input_error(fmt::format("{} {} {} in {}, {}", describe(launch.work()), verb_of(*found.access),
                                       launch.describe(found), launch.describe(where), cause));
    };
    if (!distance && found.is_certain)
        throw refusal("which is out of bounds; give the grid a border, or guard the access with orime::when");
    if (distance != 0 && distance && found.access->op != opcode::load)
        throw refusal("but a loop over ranks writes only at its own point; let each point gather what it needs");
    if (distance && std::abs(*distance) > reach)
        throw refusal("which is beyond the halo; give the grid a wider one (no boundary is periodic)");
    return distance != 0;
}

} // namespace

std::vector<std::size_t> check_stencil(const footprint& launch) {
    const resolved_loop& work = launch.work();
    const auto is_distributed = [&](std::size_t k) {
        const ir::parameter& use = parameter_of(work, k);
        return work.operands[k].split >= 0 && use.rank - work.operands[k].split == work.code->rank;
    };
    std::vector<footprint::point> samples = launch.corners();
    samples.push_back(launch.centre());
    std::set<std::size_t> with_halo;
    for (const footprint::point& where : samples)
        for (const bool at_last_trip : {false, true})
            for (const ir::reached_element& found : launch.at(where, at_last_trip))
                if (const std::size_t k = launch.operand_of(*found.access);
                    is_distributed(k) && check_access(launch, where, found) && found.access->op == opcode::load)
                    with_halo.insert(k);
    return {with_halo.begin(), with_halo.end()};
}

} // namespace orime::detail
