#include "core/runtime/coherence.hpp"

#include "core/runtime/moved_containers.hpp"
#include "core/runtime/operands.hpp"
#include "core/runtime/present_range.hpp"
#include "core/runtime/proofs/footprint.hpp"
#include "core/runtime/proofs/overwrite.hpp"

namespace orime::detail {
namespace {

/// Whether the memory is present somewhere, and all its containers are known to be where they were.
bool is_held_in_place(const host_bytes& memory) {
    bool is_held = false;
    for (present_table* table : present_table::all_in_use()) {
        for (const auto& [address, held] : table->overlapping(memory)) {
            if (!is_in_place(held)) return false;
            is_held = true;
        }
    }
    return is_held;
}

} // namespace

void claim_memory(const host_bytes& memory, const device_state* user, bool will_write) {
    if (memory.size == 0 || present_table::all_in_use().empty()) return;
    // Memory that is present nowhere may be where a vector has just moved to.
    if (!is_held_in_place(memory)) follow_moved_containers();
    yield_to(user, memory, will_write);
}

void yield_to(const device_state* user, const host_bytes& memory, bool will_write) {
    for (present_table* table : present_table::all_in_use()) {
        if (&table->device() == user) continue;
        for (const auto& [address, held] : table->overlapping(memory))
            held.range->yield(held.range->run_of(memory), will_write);
    }
}

launch_claims::~launch_claims() {
    for (const auto& [range, part] : overwritten_) range->undo_overwrite(part);
}

void launch_claims::claim_operands(const step& work) {
    const auto is_users = [&](std::size_t k) { return memory_of(work.operands[k]).size > 0; };
    const std::vector<std::size_t>& arrays = work.code->traced->used_arrays();
    if (std::ranges::none_of(arrays, is_users) || count_items(work) == 0) return;
    const auto find = [&](std::size_t k) {
        return device_.present().find_entry(memory_of(work.operands[k]), [&] { return describe(work, k); });
    };
    // Usually no other device holds anything, and this one holds the memory where its container has it.
    const std::vector<present_table*>& tables = present_table::all_in_use();
    const bool is_alone = tables.size() == 1 && tables[0] == &device_.present();
    for (const std::size_t k : arrays) {
        const host_bytes memory = memory_of(work.operands[k]);
        const present_table::entry* own = is_alone ? device_.present().any_overlapping(memory) : nullptr;
        if (own == nullptr || !is_in_place(*own)) claim_memory(memory, &device_, parameter_of(work, k).written);
    }
    for (const std::size_t k : arrays)
        if (const present_table::entry* held = find(k)) claim_own(work, k, held->range);
}

void launch_claims::claim_own(const step& work, std::size_t k, const std::shared_ptr<present_range>& range) {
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
