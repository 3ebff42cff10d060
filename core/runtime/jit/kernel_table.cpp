#include "core/runtime/jit/kernel_table.hpp"

#include "core/lowering/lower.hpp"
#include "core/runtime/jit/rehearsal.hpp"

namespace orime::detail {

program& kernel_table::find_or_build(const kernel_key& key, const loop_request* named) {
    if (const auto found = kernels_.find(key); found != kernels_.end()) return *found->second;

    const auto lower_it = [&] { return named == nullptr ? lower(key, {}) : lower(key, named->label, named->source); };
    rehearsal* open = rehearsal::current();
    if (open == nullptr) return build(key, lower_it());
    if (!open->builds.contains(key)) open->builds[key] = [this, key, lowered = lower_it()] { build(key, lowered); };
    return open->stand_in;
}

// Threads that need the same new kernel each compile it, which is no slower than waiting. The first one is kept.
program& kernel_table::build(const kernel_key& key, const ir::kernel& lowered) {
    std::unique_ptr<program> built = device_.build(lowered);
    built->lanes = lowered.lanes;
    for (const ir::parameter& taken : lowered.code.parameters)
        if (!ir::is_internal_array(taken.kind)) built->args.push_back(taken.arg);
    return *kernels_.emplace(key, std::move(built)).first->second;
}

std::map<int, std::uint64_t> kernel_table::find_constants(const bound_loop& work) {
    constexpr std::int64_t least_items = std::int64_t{1} << 20;
    constexpr std::size_t most_shapes = 4;
    const int rank = work.kernel->rank();
    if (rank < 2 || work.kernel->is_scan() || work.field(header::items) < least_items) return {};

    std::map<int, std::uint64_t> constants;
    const auto take = [&](int first, int last) {
        for (int k = first; k < last; ++k) constants[k] = to_bits(work.field(k));
    };
    int position = header::size(rank);
    take(0, position);
    for (const ir::parameter& use : work.kernel->operands()) {
        if (use.element != nullptr)
            take(position + structured_operands::first, position + structured_operands::extents + use.rank);
        ++position;
    }
    auto& shapes = shapes_[work.kernel];
    if (shapes.size() < most_shapes) shapes.insert(constants);
    return shapes.contains(constants) ? constants : std::map<int, std::uint64_t>{};
}

} // namespace orime::detail
