#include "core/runtime/last_launch.hpp"

#include "core/runtime/binding.hpp"
#include "core/runtime/storage.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

bool has_simple_operands(const step& work) {
    const auto is_simple = [](const ir::parameter& use, const operand& given) {
        return use.kind == parameter_kind::number || (given.owner && use.element == nullptr);
    };
    return !work.count && !work.piece && std::ranges::equal(work.code->traced->operands(), work.operands, is_simple);
}

} // namespace

void last_launch::remember(const bound_step& work, std::span<const launch> launches) {
    if (launches.size() != 1 || launches[0].code == nullptr || !work.kernel->is_plain_loop() || work.kernel->prints() ||
        work.aliased || !has_simple_operands(*work.original))
        return;
    std::ranges::copy(work.original->extents, extents_.begin());
    spread_ = work.original->spread;
    slots_ = work.slots;
    launch_ = launches[0];
}

const launch* last_launch::renew(const step& work, device_state& device) {
    if (launch_.code == nullptr || !std::ranges::equal(extents_, work.extents) || spread_ != work.spread ||
        !has_simple_operands(work) || is_aliased(work))
        return nullptr;

    const traced_kernel& kernel = *work.code->traced;
    const auto operands = std::span(slots_).subspan(static_cast<std::size_t>(header::size(kernel.rank())));
    for (std::size_t k = 0; k < operands.size(); ++k) {
        const ir::parameter& use = kernel.operands()[k];
        const operand& given = work.operands[k];
        if (use.kind == parameter_kind::number)
            operands[k].bits = given.bits;
        else if (use.kind == parameter_kind::scalar)
            operands[k] = {given.owner->on_device(device, false).buffer, given.bits};
        else if (is_used_array(use))
            operands[k] = given.owner->on_device(device, use.written);
    }
    std::ranges::transform(launch_.code->slots, launch_.slots.begin(),
                           [&](int taken) { return slots_[static_cast<std::size_t>(taken)]; });
    return &launch_;
}

} // namespace orime::detail
