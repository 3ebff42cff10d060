#include "core/runtime/proofs/overwrite.hpp"

#include "core/runtime/proofs/footprint.hpp"

#include <set>

namespace orime::detail {
namespace {

bool shares_memory(const resolved_loop& work, std::size_t k) {
    return std::ranges::any_of(work.kernel->used_arrays(), [&](std::size_t other) {
        return other != k && distance_between(work.operands[k], work.operands[other]);
    });
}

/// Returns the number that each store to operand k sets at this point, or nothing unless all stores are regular.
std::vector<std::int64_t> numbers_stored(const footprint& launch, std::size_t k, const footprint::point& where,
                                         std::int64_t fields) {
    std::vector<std::int64_t> numbers;
    for (const ir::reached_element& found : launch.at(where)) {
        if (launch.operand_of(*found.access) != k) continue;
        const std::optional<std::int64_t> position = launch.position_of(found);
        if (!found.access->is_regular || !found.access->field || !position) return {};
        numbers.push_back(*position * fields + static_cast<std::int64_t>(*found.access->field));
    }
    return numbers;
}

/// Returns the run that the regular stores to operand k cover, if they leave no gap.
std::optional<index_run> find_dense_run(const footprint& launch, std::size_t k) {
    const element_type* element = parameter_of(launch.work(), k).element;
    const std::int64_t fields = element == nullptr ? 1 : std::ssize(element->fields);
    const std::vector<std::int64_t> at_start = numbers_stored(launch, k, {}, fields);
    const std::set<std::int64_t> distinct(at_start.begin(), at_start.end());
    if (distinct.empty() || *distinct.rbegin() - *distinct.begin() + 1 != std::ssize(distinct)) return {};

    std::int64_t first = *distinct.begin();
    std::multiset<std::pair<std::int64_t, std::int64_t>> strides_and_counts;
    for (std::size_t d = 0; d < footprint::dimensions; ++d) {
        if (launch.counts()[d] == 1) continue;
        footprint::point next{};
        next[d] = 1;
        const std::vector<std::int64_t> moved = numbers_stored(launch, k, next, fields);
        const std::int64_t stride = moved.empty() ? 0 : moved[0] - at_start[0];
        if (!std::ranges::equal(at_start, moved, [&](std::int64_t a, std::int64_t b) { return b - a == stride; }))
            return {};
        first += std::min<std::int64_t>(stride, 0) * (launch.counts()[d] - 1);
        if (stride != 0) strides_and_counts.emplace(std::abs(stride), launch.counts()[d]);
    }
    std::int64_t length = std::ssize(distinct);
    for (const auto& [stride, count] : strides_and_counts) {
        if (stride != length) return {};
        length *= count;
    }
    if (first % fields != 0 || length % fields != 0) return {};
    return index_run{first / fields, (first + length) / fields};
}

} // namespace

std::optional<index_run> find_overwritten(const resolved_loop& work, std::size_t k) {
    const traced_kernel& kernel = *work.kernel;
    if (work.count || work.piece || parameter_of(work, k).read || shares_memory(work, k)) return {};
    if (kernel.is_scan() && k == kernel.scan_output()) return index_run{0, work.items};

    const footprint launch(work);
    const auto is_irregular = [&](const ir::array_access& access) {
        return launch.operand_of(access) == k && !access.is_regular;
    };
    if (std::ranges::any_of(kernel.indices().accesses(), is_irregular)) return {};
    const std::optional<index_run> run = find_dense_run(launch, k);
    return run && run->first >= 0 && run->last <= elements_seen(work, k) ? run : std::nullopt;
}

} // namespace orime::detail
