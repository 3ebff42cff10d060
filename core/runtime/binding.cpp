#include "core/runtime/binding.hpp"

#include "core/runtime/shared_loop.hpp"
#include "core/runtime/storage.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

/// Where a kernel finds an array.
struct array_place {
    slot data = {};
    arrangement layout = {};
    std::int64_t first = 0;
    std::optional<std::int64_t> whole_extent = {}; ///< If it is not the argument's own.
};

array_place find_array(const step& work, std::size_t k, device_state& device, const staging& copies) {
    const operand& given = work.operands[k];
    const array_use& use = work.code->traced->use_of(k);
    if (given.owner) return {given.owner->on_device(device, use.touched, use.written), given.owner->layout()};

    if (given.foreign != nullptr) {
        if (given.foreign == &device) return {{given.host}};
        throw input_error(
            fmt::format("{} is a device_span on {}, but the loop runs on {}; name the device with .on(...)",
                        describe(work, k), given.foreign->name(), device.name()));
    }

    const host_bytes memory = memory_of(given);
    mirror* present = find_present(work, k, device);
    if (present != nullptr) present->use();
    if (present != nullptr && use.written.any())
        present->note_written(present->fits(memory, structure_seen(work, k)) ? use.written : ~field_set());
    const mirror* copy = present != nullptr ? present : copies.find(memory);
    if (copy == nullptr) return {{memory.size == 0 ? nullptr : memory.data}};
    const mirror::view part = copy->locate(memory);
    if (copy->layout() == as_declared) return {part.data};
    return {part.data, copy->layout(), part.first, copy->shape().extents[0]};
}

} // namespace

bool is_aliased(const step& work) {
    const std::vector<std::size_t>& arrays = work.code->traced->used_arrays();
    for (const std::size_t a : arrays) {
        if (!parameter_of(work, a).written) continue;
        const operand& written = work.operands[a];
        for (const std::size_t b : arrays) {
            if (a == b) continue;
            const operand& other = work.operands[b];
            // Another library's memory may be what use_device gave it.
            if (written.foreign != nullptr || other.foreign != nullptr) return true;
            if (written.owner ? written.owner == other.owner : overlap(memory_of(written), memory_of(other)))
                return true;
        }
    }
    return false;
}

std::vector<slot> header_slots(const step& work) {
    std::vector<slot> slots;
    slots.reserve(static_cast<std::size_t>(slot_count(*work.code->traced)));
    if (work.code->rank == 0) return slots;
    const auto append = [&](std::int64_t value) { slots.push_back({nullptr, to_bits(value)}); };
    const std::int64_t items = count_items(work);
    const std::int64_t length = work.piece ? work.piece->leaf_length : leaf_length(items);
    append(items);
    append(length);
    append(std::max<std::int64_t>(1, (items + length - 1) / length));
    append(work.piece ? work.piece->items.first : 0);
    for (const extent& along : std::span(work.extents).first(static_cast<std::size_t>(work.code->rank))) {
        append(along.first);
        append(along.step);
        append(work.count ? INT64_MAX : count_indices(work, along));
    }
    return slots;
}

void require_present(const step& work, device_state& device) {
    if (count_items(work) == 0 || work.spread.on_host) return;
    const std::vector<std::size_t> absent = find_absent(work, device);
    if (absent.empty()) return;
    const host_bytes memory = memory_of(work.operands[absent.front()]);
    throw input_error(fmt::format("{} is in a graph, but is not present: {}; "
                                  "put it in an orime::data_region, or use an orime::array",
                                  describe(work, absent.front()), device.present().describe_absent(memory)));
}

bound_step bind(const step& work, device_state& device, const staging& copies) {
    const traced_kernel& kernel = *work.code->traced;
    bound_step bound{&kernel, &work, header_slots(work), is_aliased(work)};
    if (work.count) bound.count = work.count->on_device(device, false);
    const bool empty = kernel.rank() > 0 && bound.field(header::items) == 0;

    for (std::size_t k = 0; k < work.operands.size(); ++k) {
        const operand& given = work.operands[k];
        const ir::parameter& use = kernel.operands()[k];
        slot& place = bound.slots.emplace_back();
        if (use.kind == parameter_kind::number) {
            place.bits = given.bits;
        } else if (use.kind == parameter_kind::scalar) {
            // A result that has never been anywhere is new, so there is nothing to preserve.
            place = use.written && given.owner->is_blank() ? given.owner->overwritten_on(device)
                                                           : given.owner->on_device(device, use.written);
            place.bits = given.bits;
        } else {
            const array_place found =
                is_used_array(use) && !empty ? find_array(work, k, device, copies) : array_place{};
            place = found.data;
            if (use.element == nullptr) continue;
            const std::uint64_t own_extent = work.operands[k + structured_operands::extents].bits;
            bound.slots.insert(bound.slots.end(),
                               {to_slot(found.layout),
                                {nullptr, to_bits(found.first)},
                                {nullptr, found.whole_extent ? to_bits(*found.whole_extent) : own_extent}});
            k += structured_operands::extents - 1;
        }
    }
    return bound;
}

} // namespace orime::detail
