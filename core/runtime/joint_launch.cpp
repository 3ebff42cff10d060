#include "core/runtime/joint_launch.hpp"

#include "core/runtime/specialise.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// For each slot of the steps, the scalar or array that it names, if any.
std::vector<const ir::parameter*> find_memory(std::span<const bound_step> steps) {
    std::vector<const ir::parameter*> memory;
    for (const bound_step& work : steps) {
        const std::size_t end = memory.size() + work.slots.size();
        memory.resize(memory.size() + static_cast<std::size_t>(header::size(work.kernel->rank())));
        for (const ir::parameter& use : work.kernel->operands())
            memory.push_back(use.kind == parameter_kind::number ? nullptr : &use);
        memory.resize(end);
    }
    return memory;
}

std::vector<int> find_first_uses(std::span<const bound_step> steps, const std::vector<slot>& slots) {
    static const ir::parameter guard{parameter_kind::scalar, number_type::i64};
    std::vector<const ir::parameter*> memory = find_memory(steps);
    memory.resize(slots.size(), &guard);
    const auto is_same = [&](std::size_t a, std::size_t b) {
        return memory[a] != nullptr && slots[a] == slots[b] && memory[a]->kind == memory[b]->kind &&
               memory[a]->type == memory[b]->type && memory[a]->element == memory[b]->element;
    };
    std::vector<int> first_use;
    for (std::size_t k = 0; k < slots.size(); ++k) {
        std::size_t first = memory[k] != nullptr && slots[k].buffer != nullptr ? 0 : k;
        while (first < k && !is_same(first, k)) ++first;
        first_use.push_back(static_cast<int>(first));
    }
    return first_use;
}

} // namespace

joint_launch::joint_launch(std::span<const bound_step> steps, slot guard) {
    for (const bound_step& work : steps) {
        order.kernels.push_back(work.kernel);
        order.aliased |= work.aliased;
        append_layouts(work, order.layouts);
        slots.insert(slots.end(), work.slots.begin(), work.slots.end());
    }
    order.guarded = guard.buffer != nullptr;
    if (order.guarded) slots.push_back(guard);
    if (steps.size() > 1) order.first_use = find_first_uses(steps, slots);
}

launch joint_launch::with_groups(device_state& device, std::int64_t groups, const step* namesake) const {
    return launch_of(device.kernel_for(order, namesake), groups, slots);
}

launch launch_of(program& built, std::int64_t groups, const std::vector<slot>& slots) {
    launch next{&built, nullptr, groups, {}};
    next.slots.reserve(built.slots.size());
    for (const int taken : built.slots) next.slots.push_back(slots[static_cast<std::size_t>(taken)]);
    return next;
}

bool fit_in_parameters(const device_traits& traits, std::span<const bound_step> steps) {
    const std::size_t place_bytes = traits.has_addresses ? 8 : 16;
    std::vector<std::pair<slot, const ir::parameter*>> places;
    std::size_t bytes = 3 * place_bytes; // The guard, and a mailbox twice.
    for (const bound_step& work : steps) {
        auto position = static_cast<std::size_t>(header::size(work.kernel->rank()));
        bytes += 8 * position +
                 place_bytes * static_cast<std::size_t>(slot_count(*work.kernel) - scratch_slot(*work.kernel));
        for (const ir::parameter& use : work.kernel->operands()) {
            const slot& place = work.slots[position++];
            const auto is_same = [&](const auto& seen) {
                return seen.first == place && seen.second->type == use.type && seen.second->element == use.element;
            };
            if (use.kind == parameter_kind::number) {
                bytes += 8;
            } else if (place.buffer == nullptr || std::ranges::none_of(places, is_same)) {
                bytes += place_bytes;
                places.emplace_back(place, &use);
            }
        }
    }
    return bytes <= traits.parameter_bytes;
}

} // namespace orime::detail
