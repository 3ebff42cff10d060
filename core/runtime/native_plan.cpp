#include "core/runtime/native_plan.hpp"

#include "core/runtime/schedule.hpp"
#include "core/runtime/specialise.hpp"

namespace orime::detail {
namespace {

/// Its slots: the kernel's function and the number of shares, the count if that is a scalar, its type, the kernel's.
void run_shares(const slot* slots, std::int64_t begin, std::int64_t end) noexcept {
    const slot* own = slots + 3;
    const auto shares = from_bits<std::int64_t>(slots[0].bits);
    const std::int64_t items = slots[1].buffer == nullptr
                                   ? from_bits<std::int64_t>(own[header::items].bits)
                                   : read_count(address<void>(slots[1]), static_cast<number_type>(slots[2].bits));
    const auto start_of = [&](std::int64_t share) { return items / shares * share + std::min(share, items % shares); };
    if (start_of(begin) < start_of(end)) function_in(slots[0])(own, start_of(begin), start_of(end));
}

} // namespace

void plan_native(device_state& device, bound_step& work, plan& result) {
    const traced_kernel& kernel = *work.kernel;
    const std::int64_t items = kernel.rank() == 0 ? 1 : work.field(header::items);
    const std::int64_t size = kernel.is_reduction() ? work.field(header::leaves) : items;
    const bool light =
        size <= 1 || (!kernel.has_inner_loops() && items < light_statements / (kernel.body().size() + 1));
    if (kernel.is_scan()) return plan_native_scan(device, work, light, result);

    const bool sequential = work.original->spread.sequential;
    if (sequential || work.original->count) {
        const std::int64_t shares = sequential ? 1 : device.properties().compute_units;
        work.slots.insert(work.slots.begin(), {to_slot(native_for(work), to_bits(shares)),
                                               work.count,
                                               {nullptr, static_cast<std::uint64_t>(work.original->count_type)}});
        return result.launches.push_back({nullptr, run_shares, shares, std::move(work.slots), sequential});
    }
    result.launches.push_back({nullptr, native_for(work), size, std::move(work.slots), light});
    if (kernel.is_reduction() && (!work.original->piece || device.traits().checks))
        result.launches.push_back({nullptr, kernel.code().fold, 1, result.launches.back().slots, true});
}

} // namespace orime::detail
