#include "core/runtime/proofs/refusals.hpp"

#include <fmt/format.h>

namespace orime::detail {
namespace {

template <std::invocable<std::uint64_t> Use>
void describe_block(const array_block* block, const Use& use) {
    use(block == nullptr ? 0 : to_bits(block->halo) + 1);
    for (std::size_t d = 0; block != nullptr && d < max_loop_rank; ++d) {
        use(to_bits(block->origin[d]));
        use(2 * to_bits(block->extents[d]) + to_bits(block->is_periodic[d]));
    }
}

/// Calls use(word) for every value that the proofs depend on.
template <std::invocable<std::uint64_t> Use>
void describe_launch(const resolved_loop& work, const Use& use) {
    const traced_kernel& kernel = *work.kernel;
    for (const extent& along : std::span(work.extents).first(to_bits(kernel.rank())))
        for (const std::int64_t bound : {along.first, along.last, along.step}) use(to_bits(bound));
    use(to_bits(work.spread.sequential) + 2 * to_bits(work.share != nullptr));
    if (work.share)
        for (const std::size_t k : kernel.used_arrays()) describe_block(distributed_block(work, k), use);
    for (const std::size_t k : kernel.operands_of_indices()) use(work.operands[k].bits);
    if (!work.aliased) return;
    for (const std::size_t written : kernel.used_arrays()) {
        if (!kernel.operands()[written].written) continue;
        for (const std::size_t other : kernel.used_arrays()) {
            if (other == written) continue;
            const std::optional<std::int64_t> distance = distance_between(work.operands[written], work.operands[other]);
            if (distance)
                for (const std::uint64_t word : {written, other, to_bits(*distance)}) use(word);
        }
    }
}

bool describes(std::span<const std::uint64_t> words, const resolved_loop& work) {
    std::size_t count = 0;
    bool is_same = true;
    describe_launch(work, [&](std::uint64_t word) {
        is_same &= count < words.size() && words[count] == word;
        ++count;
    });
    return is_same && count == words.size();
}

/// The result is reused, so that a launch allocates nothing.
const std::vector<std::uint64_t>& words_of(const resolved_loop& work) {
    static auto& words = *new std::vector<std::uint64_t>;
    words.clear();
    describe_launch(work, [](std::uint64_t word) { words.push_back(word); });
    return words;
}

bool needs_proof(const resolved_loop& work) { return !work.count && !work.piece && !work.kernel->is_library_code(); }

} // namespace

void refuse_overrun(const footprint& launch) {
    const bool has_inner_loops = launch.work().kernel->has_inner_loops();
    for (const footprint::point& corner : launch.corners()) {
        for (int at_last_trip = 0; at_last_trip <= (has_inner_loops ? 1 : 0); ++at_last_trip) {
            for (const ir::reached_element& found : launch.at(corner, at_last_trip != 0)) {
                if (!found.is_certain || !found.index || launch.position_of(found)) continue;
                throw input_error(fmt::format(
                    "{} {} {} in {}, which is out of bounds: the array has {} elements; shorten the loop, or guard "
                    "the access{}",
                    describe(launch.work()), verb_of(*found.access), launch.describe(found), launch.describe(corner),
                    fmt::join(launch.extents_of(*found.access), " x "),
                    launch.work().code->lifted != nullptr
                        ? ""
                        : " with orime::when (orime::select evaluates both arms unless they are lambdas)"));
            }
        }
    }
}

proven_launch* find_proof(const resolved_loop& work) {
    if (!needs_proof(work)) return nullptr;
    std::vector<proven_launch>& passed = work.kernel->proven_launches();
    if (!passed.empty() && describes(passed.back().words, work)) return &passed.back();
    const auto known = std::ranges::find(passed, words_of(work), &proven_launch::words);
    if (known == passed.end()) return nullptr;
    std::swap(*known, passed.back());
    return &passed.back();
}

std::span<const halo_read> refuse_provable_faults(const resolved_loop& work) {
    constexpr std::size_t most_remembered = 32;
    if (const proven_launch* known = find_proof(work)) return known->halo_reads;
    if (!needs_proof(work) || work.items == 0) return {};

    const footprint launch(work);
    proven_launch proof{words_of(work), {}};
    if (work.share)
        proof.halo_reads = check_stencil(launch);
    else
        refuse_overrun(launch);
    refuse_race(launch);
    std::vector<proven_launch>& passed = work.kernel->proven_launches();
    if (passed.size() == most_remembered) passed.clear();
    return passed.emplace_back(std::move(proof)).halo_reads;
}

} // namespace orime::detail
