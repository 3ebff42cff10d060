// Numbers the rows of a matrix by recursive bisection of its graph. The number of parts follows from the matrix alone,
// so the result does not depend on the ranks, and each of them gets a run of neighbouring parts.
#include "distributed/local_rows.hpp"

#include <orime/error.hpp>
#include <orime/mpi/solvers.hpp>

#include <fmt/format.h>

#ifdef ORIME_HAS_METIS
#include <metis.h>
#endif

#include <algorithm>
#include <bit>
#include <numeric>

namespace orime::detail {
namespace {

#ifdef ORIME_HAS_METIS

/// The lower node is in the high half, so that links sort by it.
using node_link = std::uint64_t;

std::vector<node_link> sorted_links(std::vector<node_link> links) {
    std::ranges::sort(links);
    return {links.begin(), std::unique(links.begin(), links.end())};
}

/// Returns the links of all ranks on the first. An entry on either side of the diagonal makes one.
std::vector<node_link> gather_links(const mpi::partition& rows, const local_pattern& pattern, int unknowns) {
    std::vector<node_link> own;
    for (std::int64_t row = 0; row < pattern.rows(); ++row) {
        const node_link node = to_bits((rows.first() + row) / unknowns);
        for (const std::int32_t column : pattern.columns_in(row)) {
            const node_link other = to_bits(column / unknowns),
                            link = std::min(node, other) << 32 | std::max(node, other);
            if (other != node && (own.empty() || own.back() != link)) own.push_back(link);
        }
    }
    std::vector<std::vector<node_link>> lists(to_bits(rows.ranks().size()));
    lists[0] = sorted_links(std::move(own));
    std::vector<node_link> all;
    for (const std::vector<node_link>& list : trade(rows.ranks(), lists))
        all.insert(all.end(), list.begin(), list.end());
    return sorted_links(std::move(all));
}

/// Returns each node's part. Parts are much smaller than a rank's share, which may begin within one.
std::vector<idx_t> bisect_graph(idx_t nodes, std::vector<node_link> links) {
    constexpr std::uint64_t smallest_part = 256, most_parts = 4096;
    if (links.size() > to_bits(std::numeric_limits<idx_t>::max() / 2))
        throw input_error(fmt::format("the matrix's graph has {} edges, and this build of METIS takes {}", links.size(),
                                      std::numeric_limits<idx_t>::max() / 2));
    std::vector<idx_t> part(to_bits(nodes));
    auto parts = static_cast<idx_t>(std::min(std::bit_floor(to_bits(nodes) / smallest_part), most_parts));
    if (parts < 2 || links.empty()) return part;

    std::vector<idx_t> start(to_bits(nodes) + 1), neighbours(2 * links.size());
    for (const node_link link : links) ++start[link >> 32], ++start[link & UINT32_MAX];
    std::partial_sum(start.begin(), start.end(), start.begin());
    for (const node_link link : links) {
        neighbours[to_bits(--start[link >> 32])] = static_cast<idx_t>(link & UINT32_MAX);
        neighbours[to_bits(--start[link & UINT32_MAX])] = static_cast<idx_t>(link >> 32);
    }
    links = std::vector<node_link>();
    idx_t constraints = 1, cut = 0;
    const int status = METIS_PartGraphRecursive(&nodes, &constraints, start.data(), neighbours.data(), nullptr, nullptr,
                                                nullptr, &parts, nullptr, nullptr, nullptr, &cut, part.data());
    if (status == METIS_ERROR_MEMORY) throw std::bad_alloc();
    if (status != METIS_OK) throw error(fmt::format("METIS failed with the status {}", status));
    return part;
}

std::vector<std::int64_t> order_by_parts(const mpi::partition& rows, const local_pattern& pattern, int unknowns) {
    std::vector<node_link> links = gather_links(rows, pattern, unknowns);
    std::vector<std::int64_t> numbers;
    rows.ranks().agree([&] {
        if (rows.ranks().rank() != 0) return;
        const std::vector<idx_t> part = bisect_graph(static_cast<idx_t>(rows.size() / unknowns), std::move(links));
        std::vector<std::int64_t> next(part.size() + 1);
        for (const idx_t each : part) next[to_bits(each) + 1] += unknowns;
        std::partial_sum(next.begin(), next.end(), next.begin());
        for (const idx_t each : part)
            for (int k = 0; k < unknowns; ++k) numbers.push_back(next[to_bits(each)]++);
    });
    std::vector<std::int64_t> own(to_bits(own_run(rows).size()));
    move_runs(rows.ranks(), all_on_first(rows.ranks(), rows.size()), rows.cuts(), numbers.data(), own.data());
    return own;
}

#else

std::vector<std::int64_t> order_by_parts(const mpi::partition& /*rows*/, const local_pattern& /*pattern*/,
                                         int /*unknowns*/) {
    throw input_error(
        "this Orime was built without METIS, so it cannot partition a graph; install libmetis-dev and build again");
}

#endif

} // namespace

std::vector<std::int64_t> number_by_graph(const mpi::partition& rows, index_span starts, index_span columns,
                                          int unknowns) {
    require_same_count(rows.ranks(), unknowns, "the number of unknowns at a node");
    if (unknowns == 0 || rows.size() % unknowns != 0)
        throw input_error(fmt::format("{} rows cannot be divided into nodes of {} unknowns", rows.size(), unknowns));
    local_pattern pattern;
    rows.ranks().agree([&] { pattern = checked_pattern(rows, starts, columns, columns.size); });
    return order_by_parts(rows, pattern, unknowns);
}

} // namespace orime::detail
