#include "core/runtime/resolve/resolved_loop.hpp"

#include "core/lowering/names.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <bit>

#include <algorithm>

namespace orime::detail {
namespace {

std::int64_t count_indices(const resolved_loop& work, const extent& along) {
    if (along.step == 0) throw input_error(describe(work) + ": a range has a step of 0");
    const bool rising = along.step > 0;
    if (rising ? along.last <= along.first : along.last >= along.first) return 0;
    const auto magnitude = [rising](std::uint64_t value) { return rising ? value : 0 - value; };
    const std::uint64_t distance = magnitude(to_bits(along.last) - to_bits(along.first));
    const std::uint64_t count = (distance - 1) / magnitude(to_bits(along.step)) + 1;
    return static_cast<std::int64_t>(std::min<std::uint64_t>(count, INT64_MAX));
}

} // namespace

/// Returns about half the square root of `items`: enough leaves to fill a GPU, and few enough for one group to join.
std::int64_t leaf_length(std::int64_t items) {
    const auto log2_items = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(items)));
    return std::max<std::int64_t>(tree::lanes, (std::int64_t{1} << (log2_items / 2)) / 2);
}

void count_iterations(resolved_loop& work) {
    constexpr std::int64_t most_items = std::int64_t{1} << 62;
    constexpr std::int64_t usual_items = std::int64_t{1} << 20;
    std::int64_t items = 1;
    bool too_many = false;
    bool empty = false;
    for (std::size_t d = 0; d < to_bits(work.code->rank); ++d) {
        work.counts[d] = count_indices(work, work.extents[d]);
        empty |= work.counts[d] == 0;
        too_many |= __builtin_mul_overflow(items, work.counts[d], &items) || items > most_items;
    }
    if (too_many && !empty) throw input_error(describe(work) + " has more than 2^62 iterations");
    work.items = work.count ? usual_items : empty ? 0 : items;
}

std::string describe(const resolved_loop& work, std::size_t k) {
    return fmt::format("{} of {}", name_of_array(*work.kernel, k), describe(work));
}

const array_block* distributed_block(const resolved_loop& work, std::size_t k) {
    const std::shared_ptr<storage>& owner = work.operands[k].owner;
    return owner ? owner->block.get() : nullptr;
}

structure structure_seen(const resolved_loop& work, std::size_t k) {
    const ir::parameter& use = parameter_of(work, k);
    if (use.element == nullptr) return bytes_structure(memory_of(work.operands[k]).size);
    structure shape{use.element, use.rank, {}};
    for (std::size_t d = 0; d < static_cast<std::size_t>(use.rank); ++d)
        shape.extents[d] = from_bits<std::int64_t>(work.operands[k + structured_operands::extents + d].bits);
    return shape;
}

std::int64_t elements_seen(const resolved_loop& work, std::size_t k) {
    if (parameter_of(work, k).element == nullptr) return from_bits<std::int64_t>(work.operands[k + 1].bits);
    return count_elements(structure_seen(work, k));
}

std::vector<std::size_t> find_absent(const resolved_loop& work, device_state& device) {
    std::vector<std::size_t> absent;
    for (const std::size_t k : work.kernel->used_arrays())
        if (memory_of(work.operands[k]).size > 0 && find_present(work, k, device) == nullptr) absent.push_back(k);
    return absent;
}

} // namespace orime::detail
