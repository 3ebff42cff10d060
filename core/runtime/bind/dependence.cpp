#include "core/runtime/bind/dependence.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// Describes one array argument of a loop.
struct array_view {
    const operand& given;
    const ir::parameter& declared;
    const array_use& use;
    std::span<const kernel_arg> args; ///< These arguments determine where each element lies.
};

std::vector<array_view> arrays_of(const bound_loop& work) {
    std::vector<array_view> arrays;
    const auto operands = work.from_operand(0);
    for (std::size_t k = 0; k < work.resolved->operands.size(); ++k) {
        const ir::parameter& declared = work.kernel->operands()[k];
        if (!is_used_array(declared) || operands[k].buffer == nullptr) continue;
        const int width = declared.element == nullptr ? 1 : structured_operands::extents + declared.rank;
        arrays.push_back({work.resolved->operands[k], declared, work.kernel->use_of(k),
                          operands.subspan(k, static_cast<std::size_t>(width))});
    }
    return arrays;
}

// An array is identified by its buffer, because a swap may have come between the loops.
bool share_memory(const array_view& a, const array_view& b) {
    return a.given.owner || b.given.owner ? a.args[0].buffer == b.args[0].buffer
                                          : overlap(memory_of(a.given), memory_of(b.given));
}

bool is_same_view(const array_view& a, const array_view& b) {
    return a.declared.type == b.declared.type && a.declared.element == b.declared.element &&
           std::ranges::equal(a.args, b.args);
}

/// Calls f(one, other) for the arrays that share memory, if either is written.
template <class Function>
void for_each_conflict(const bound_loop& a, const bound_loop& b, const Function& f) {
    const std::vector<array_view> others = arrays_of(b);
    for (const array_view& one : arrays_of(a))
        for (const array_view& other : others)
            if ((one.declared.written || other.declared.written) && share_memory(one, other)) f(one, other);
}

bool have_same_items(const bound_loop& a, const bound_loop& b) {
    const int rank = a.kernel->rank();
    return rank == b.kernel->rank() && std::equal(a.args.begin(), a.args.begin() + header::size(rank), b.args.begin());
}

} // namespace

bool can_share_launch(const bound_loop& work) {
    const traced_kernel& kernel = *work.kernel;
    const schedule& spread = work.resolved->spread;
    const auto is_foreign = [](const operand& given) { return given.foreign != nullptr; };
    return kernel.rank() > 0 && !kernel.is_scan() && kernel.code().gang_rank == 0 && !work.resolved->aliased &&
           !has_tiles(*work.resolved) && !work.resolved->count && !spread.sequential && spread.vector_length == 0 &&
           spread.num_gangs == 0 &&
           std::ranges::none_of(kernel.body().parameters, ir::is_internal_array, &ir::parameter::kind) &&
           std::ranges::none_of(work.resolved->operands, is_foreign);
}

sync_kind sync_between(const bound_loop& earlier, const bound_loop& later) {
    sync_kind needed = sync_kind::none;
    for_each_conflict(earlier, later, [&](const array_view& first, const array_view& second) {
        if (first.use.reaches_other_items || second.use.reaches_other_items || !is_same_view(first, second) ||
            !have_same_items(earlier, later))
            needed = std::max(needed, first.declared.written ? sync_kind::fenced_barrier : sync_kind::barrier);
    });
    return needed;
}

bool overlap_unevenly(const bound_loop& a, const bound_loop& b) {
    bool found = false;
    for_each_conflict(a, b,
                      [&](const array_view& one, const array_view& other) { found |= !is_same_view(one, other); });
    return found;
}

std::size_t count_fused(std::span<const bound_loop> loops) {
    constexpr value_id most_statements = 1000; // A longer kernel loses more in registers than it saves in bytes.
    value_id statements = loops[0].kernel->body().size();
    std::size_t fused = 0;
    for (; fused + 1 < loops.size() && loops[fused].kernel->is_plain_loop(); ++fused) {
        const bound_loop& next = loops[fused + 1];
        const auto allows_next = [&](const bound_loop& earlier) {
            return can_share_launch(earlier) && have_same_items(earlier, next) &&
                   sync_between(earlier, next) == sync_kind::none;
        };
        statements += next.kernel->body().size();
        if (statements > most_statements || !can_share_launch(next) || next.field(header::items) == 0 ||
            !std::ranges::all_of(loops.first(fused + 1), allows_next))
            break;
    }
    return fused;
}

} // namespace orime::detail
