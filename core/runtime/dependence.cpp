#include "core/runtime/dependence.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// One array argument of a step.
struct array_view {
    const operand& given;
    const ir::parameter& declared;
    const array_use& use;
    std::span<const slot> slots; ///< All that says where an element lies.
};

std::vector<array_view> arrays_of(const bound_step& work) {
    std::vector<array_view> arrays;
    const auto operands = work.from_operand(0);
    for (std::size_t k = 0; k < work.original->operands.size(); ++k) {
        const ir::parameter& declared = work.kernel->operands()[k];
        if (!is_used_array(declared) || operands[k].buffer == nullptr) continue;
        const int width = declared.element == nullptr ? 1 : structured_operands::extents + declared.rank;
        arrays.push_back({work.original->operands[k], declared, work.kernel->use_of(k),
                          operands.subspan(k, static_cast<std::size_t>(width))});
    }
    return arrays;
}

// An array is known by its buffer, because a swap may have come between the steps.
bool share_memory(const array_view& a, const array_view& b) {
    return a.given.owner || b.given.owner ? a.slots[0].buffer == b.slots[0].buffer
                                          : overlap(memory_of(a.given), memory_of(b.given));
}

bool is_same_view(const array_view& a, const array_view& b) {
    return a.declared.type == b.declared.type && a.declared.element == b.declared.element &&
           std::ranges::equal(a.slots, b.slots);
}

/// Calls f(one, other) for the arrays that share memory, if either is written.
template <class Function>
void for_each_conflict(const bound_step& a, const bound_step& b, const Function& f) {
    const std::vector<array_view> others = arrays_of(b);
    for (const array_view& one : arrays_of(a))
        for (const array_view& other : others)
            if ((one.declared.written || other.declared.written) && share_memory(one, other)) f(one, other);
}

bool have_same_items(const bound_step& a, const bound_step& b) {
    const int rank = a.kernel->rank();
    return rank == b.kernel->rank() &&
           std::equal(a.slots.begin(), a.slots.begin() + header::size(rank), b.slots.begin());
}

} // namespace

bool can_share_launch(const bound_step& work) {
    const traced_kernel& kernel = *work.kernel;
    const schedule& spread = work.original->spread;
    const auto is_foreign = [](const operand& given) { return given.foreign != nullptr; };
    return kernel.rank() > 0 && !kernel.is_scan() && kernel.code().gang_rank == 0 && !work.aliased &&
           !work.original->count && !spread.sequential && spread.vector_length == 0 && spread.num_gangs == 0 &&
           std::ranges::none_of(kernel.body().parameters, ir::is_own_array, &ir::parameter::kind) &&
           std::ranges::none_of(work.original->operands, is_foreign);
}

meeting meeting_between(const bound_step& earlier, const bound_step& later) {
    meeting needed = meeting::none;
    for_each_conflict(earlier, later, [&](const array_view& first, const array_view& second) {
        if (first.use.reaches_other_items || second.use.reaches_other_items || !is_same_view(first, second) ||
            !have_same_items(earlier, later))
            needed = std::max(needed, first.declared.written ? meeting::visibility : meeting::arrival);
    });
    return needed;
}

bool overlap_unevenly(const bound_step& a, const bound_step& b) {
    bool found = false;
    for_each_conflict(a, b,
                      [&](const array_view& one, const array_view& other) { found |= !is_same_view(one, other); });
    return found;
}

std::size_t count_fused(std::span<const bound_step> steps) {
    constexpr value_id most_statements = 1000; // A longer kernel loses more in registers than it saves in bytes.
    value_id statements = steps[0].kernel->body().size();
    std::size_t fused = 0;
    for (; fused + 1 < steps.size() && steps[fused].kernel->is_plain_loop(); ++fused) {
        const bound_step& next = steps[fused + 1];
        const auto allows_next = [&](const bound_step& earlier) {
            return can_share_launch(earlier) && have_same_items(earlier, next) &&
                   meeting_between(earlier, next) == meeting::none;
        };
        statements += next.kernel->body().size();
        if (statements > most_statements || !can_share_launch(next) || next.field(header::items) == 0 ||
            !std::ranges::all_of(steps.first(fused + 1), allows_next))
            break;
    }
    return fused;
}

} // namespace orime::detail
