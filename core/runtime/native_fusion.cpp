// Fused loops on a CPU take turns over chunks of their items, so that each finds in the cache what the last one left.
#include "core/runtime/native_plan.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

constexpr std::int64_t chunk_items = 2048;

/// Its slots: the number of loops; the items in a unit of the launch, which is a leaf if the last loop reduces; for
/// each loop its function, and where its own slots begin; then those.
void run_in_turns(const slot* slots, std::int64_t begin, std::int64_t end) noexcept {
    const std::span loops(slots + 2, slots[0].bits);
    const auto unit = from_bits<std::int64_t>(slots[1].bits);
    const auto items = from_bits<std::int64_t>(slots[loops[0].bits + header::items].bits);
    const std::int64_t units = std::max<std::int64_t>(1, chunk_items / unit);
    for (std::int64_t first = begin; first < end; first += units) {
        const std::int64_t last = std::min(first + units, end);
        for (const slot& loop : loops.first(loops.size() - 1))
            function_in(loop)(slots + loop.bits, first * unit, std::min(last * unit, items));
        function_in(loops.back())(slots + loops.back().bits, first, last);
    }
}

} // namespace

void plan_native_fusion(device_state& device, std::span<bound_step> loops, plan& result) {
    const bound_step& main = loops.back();
    const std::int64_t unit = main.kernel->is_reduction() ? main.field(header::leaf_length) : 1;
    const auto earlier = std::ssize(result.launches);
    for (bound_step& loop : loops) plan_native(device, loop, result);

    const auto first = result.launches.begin() + earlier;
    const auto last = first + std::ssize(loops);
    launch fused{nullptr, run_in_turns, last[-1].size, {{nullptr, loops.size()}, {nullptr, to_bits(unit)}}, true};
    fused.slots.resize(2 + loops.size());
    std::size_t place = 2;
    for (const launch& own : std::span(first, last)) {
        fused.slots[place++] = to_slot(own.native, fused.slots.size());
        fused.slots.insert(fused.slots.end(), own.slots.begin(), own.slots.end());
        fused.light &= own.light;
    }
    *first = std::move(fused);
    result.launches.erase(first + 1, last);
}

} // namespace orime::detail
