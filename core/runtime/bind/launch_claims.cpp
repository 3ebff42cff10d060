#include "core/runtime/bind/launch_claims.hpp"

#include "core/runtime/proofs/footprint.hpp"
#include "core/runtime/proofs/overwrite.hpp"
#include "core/runtime/regions/coherence.hpp"
#include "core/runtime/regions/moved_containers.hpp"
#include "core/runtime/regions/present_range.hpp"

namespace orime::detail {

launch_claims::~launch_claims() {
    for (const auto& [range, part] : overwritten_) range->undo_overwrite(part);
}

void launch_claims::claim_operands(const resolved_loop& work) {
    const std::vector<std::size_t>& arrays = work.kernel->used_arrays();
    if (!work.uses_host_memory || work.items == 0) return;
    present_table& table = present_table::of(device_);
    const auto find = [&](std::size_t k) {
        return table.find_entry(memory_of(work.operands[k]), [&] { return describe(work, k); });
    };
    // Usually no other device holds anything, and this one holds the memory where its container has it.
    for (const std::size_t k : arrays) {
        const host_bytes memory = memory_of(work.operands[k]);
        if (memory.size == 0) continue;
        const bool is_alone = present_table::all_in_use().size() == 1;
        const present_table::entry* own = is_alone ? table.any_overlapping(memory) : nullptr;
        if (own == nullptr || !is_in_place(*own))
            claim_memory(memory, &device_, parameter_of(work, k).written, work.operands[k].container);
    }
    for (const std::size_t k : arrays)
        if (const present_table::entry* held = find(k)) claim_own(work, k, held->range);
}

void launch_claims::claim_own(const resolved_loop& work, std::size_t k, const std::shared_ptr<present_range>& range) {
    const ir::parameter& use = parameter_of(work, k);
    const host_bytes memory = memory_of(work.operands[k]);
    if (!use.written && range->is_complete()) return;
    if (use.written && range->memory().is_const)
        throw input_error(describe(work) + " writes to memory that a data region was given as const");

    const byte_run part = range->run_of(memory);
    if (will_run_ && !use.read && range->lacks(part)) {
        if (const std::optional<index_run> elements = find_overwritten(work, k)) {
            const std::int64_t unit = element_bytes(work, k);
            const host_bytes set{memory.data + elements->first * unit, to_bits(elements->size() * unit), false};
            if (const byte_run run = range->run_of(set); run.size() == set.size) {
                for (const byte_run unsent : range->prepare_overwrite(run)) overwritten_.emplace_back(range, unsent);
                return;
            }
        }
    }
    range->prepare(part, {use.read, use.written});
}

} // namespace orime::detail
