#include "core/runtime/jit/joint_launch.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// Returns, for each kernel argument of the loops, the scalar or array that it names, or null.
std::vector<const ir::parameter*> find_memory(std::span<const bound_loop> loops) {
    std::vector<const ir::parameter*> memory;
    for (const bound_loop& work : loops) {
        const std::size_t end = memory.size() + work.args.size();
        memory.resize(memory.size() + static_cast<std::size_t>(header::size(work.kernel->rank())));
        for (const ir::parameter& use : work.kernel->operands())
            memory.push_back(use.kind == parameter_kind::number ? nullptr : &use);
        memory.resize(end);
    }
    return memory;
}

std::vector<int> find_first_uses(std::span<const bound_loop> loops, const std::vector<kernel_arg>& args) {
    static const ir::parameter guard{parameter_kind::scalar, number_type::i64};
    std::vector<const ir::parameter*> memory = find_memory(loops);
    memory.resize(args.size(), &guard);
    const auto is_same = [&](std::size_t a, std::size_t b) {
        return memory[a] != nullptr && args[a] == args[b] && memory[a]->kind == memory[b]->kind &&
               memory[a]->type == memory[b]->type && memory[a]->element == memory[b]->element;
    };
    std::vector<int> first_use;
    for (std::size_t k = 0; k < args.size(); ++k) {
        std::size_t first = memory[k] != nullptr && args[k].buffer != nullptr ? 0 : k;
        while (first < k && !is_same(first, k)) ++first;
        first_use.push_back(static_cast<int>(first));
    }
    return first_use;
}

} // namespace

joint_launch::joint_launch(std::span<const bound_loop> loops, kernel_arg guard) {
    for (const bound_loop& work : loops) {
        key.kernels.push_back(work.kernel);
        key.aliased |= work.resolved->aliased;
        work.for_each_layout([&](std::size_t, const arrangement& layout) { key.layouts.push_back(layout); });
        args.insert(args.end(), work.args.begin(), work.args.end());
    }
    key.guarded = guard.buffer != nullptr;
    if (key.guarded) args.push_back(guard);
    if (loops.size() > 1) key.first_use = find_first_uses(loops, args);
}

kernel_launch launch_of(program& built, std::int64_t groups, const std::vector<kernel_arg>& args,
                        std::vector<kernel_arg> room) {
    room.resize(built.args.size());
    std::ranges::transform(built.args, room.begin(), [&](int position) { return args[to_bits(position)]; });
    return {&built, groups, std::move(room)};
}

bool fit_in_parameters(const device_traits& traits, std::span<const bound_loop> loops) {
    const std::size_t place_bytes = traits.has_addresses ? 8 : 16;
    std::vector<std::pair<kernel_arg, const ir::parameter*>> places;
    std::size_t bytes = 3 * place_bytes; // These are the guard and two views of the grid sync's buffer.
    for (const bound_loop& work : loops) {
        auto position = static_cast<std::size_t>(header::size(work.kernel->rank()));
        bytes +=
            8 * position + place_bytes * static_cast<std::size_t>(arg_count(*work.kernel) - scratch_arg(*work.kernel));
        for (const ir::parameter& use : work.kernel->operands()) {
            const kernel_arg& place = work.args[position++];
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
