#include "core/runtime/captures/host_reads.hpp"

#include "core/runtime/graph/library_copies.hpp"
#include "core/runtime/graph/recording.hpp"
#include "core/runtime/regions/coherence.hpp"
#include "core/runtime/resolve/resolved_loop.hpp"

#include <fmt/format.h>

namespace orime::detail {
namespace {

host_bytes memory_read(const host_read& read, const slot_values& slots) {
    const std::uint64_t address = slots[to_bits(read.slot)];
    return {reinterpret_cast<std::byte*>(address), address == 0 || read.is_pointer ? 0 : read.bytes, true};
}

/// Returns whether the memory was in a data region.
bool fetch(const host_read& read, const host_bytes& memory, const loop_request& work) {
    if (memory.size == 0) return false;
    const bool has_others = has_other_copies();
    if (has_others) unlocked([&] { claim_from_other_copies(memory, false); });
    const auto holds_it = [&](present_table* table) { return table->any_overlapping(memory) != nullptr; };
    if (std::ranges::none_of(present_table::all_in_use(), holds_it)) return has_others;
    if (recording::current() != nullptr)
        throw input_error(fmt::format("{} is in a graph, and takes \"{}\" as a number from memory that is in a data "
                                      "region, so it would miss its later values; index a std::span of that memory",
                                      describe(work), read.name));
    const reservation own([&](reservation& list) { reserve_memory(list, memory, data_use::write); });
    claim_memory(memory, nullptr, false);
    return true;
}

} // namespace

slot_values read_captures(const lifted_kernel& lifted, const lifted_program& program, const void* closure,
                          const loop_request& work) {
    slot_values slots(program.slot_count, boost::container::default_init);
    lifted.read_host(closure, slots.data());
    // A number that is fetched may decide which others are read, so this goes on until nothing changes.
    for (bool again = !present_table::all_in_use().empty() || has_other_copies(); std::exchange(again, false);) {
        for (const host_read& read : program.host_reads) {
            if (!fetch(read, memory_read(read, slots), work)) continue;
            const slot_values before = slots;
            lifted.read_host(closure, slots.data());
            again |= slots != before;
        }
    }
    return slots;
}

recorded_values values_read(const lifted_program& program, const slot_values& slots) {
    // A graph follows an orime::array wherever it is moved, and refuses one of another shape by itself.
    const auto is_extent = [&](std::uint64_t address) {
        return std::ranges::any_of(program.captures, [&](const capture& own) {
            return own.kind == capture_kind::array &&
                   address - slots[to_bits(own.slots[1])] < to_bits(own.rank) * sizeof(std::int64_t);
        });
    };
    recorded_values all;
    for (const host_read& read : program.host_reads) {
        const std::uint64_t address = slots[to_bits(read.slot)];
        std::vector<std::size_t> operands = read.parameters;
        for (std::size_t& position : operands) position -= 1 + to_bits(program.rank);
        if (address != 0 && !is_extent(address))
            all.emplace_back(reinterpret_cast<const void*>(address), read.bytes, read.name, operands);
    }
    return all;
}

void refuse_reads_of_results(const lifted_program& program, const slot_values& slots, const loop_request& work) {
    const traced_kernel& kernel = *work.code->traced;
    for (const std::size_t k : kernel.used_arrays()) {
        if (k >= work.operands.size() || !kernel.operands()[k].written) continue;
        for (const host_read& read : program.host_reads)
            if (overlap(memory_of(work.operands[k]), memory_read(read, slots)))
                throw input_error(
                    fmt::format("{} takes \"{}\" as a number, but it lies in \"{}\", which the loop writes; "
                                "copy it to a variable first, or index that array",
                                describe(work), read.name, kernel.operands()[k].variable));
    }
}

} // namespace orime::detail
