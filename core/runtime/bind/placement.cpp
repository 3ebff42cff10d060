#include "core/runtime/bind/placement.hpp"

#include "core/runtime/bind/arrange.hpp"
#include "core/runtime/memory/storage.hpp"
#include "core/runtime/regions/coherence.hpp"

namespace orime::detail {

void reserve_operands(reservation& list, const resolved_loop& loop) {
    for (const std::size_t k : loop.kernel->places()) {
        const ir::parameter& use = parameter_of(loop, k);
        const operand& given = loop.operands[k];
        const data_use how = use.written ? data_use::write : data_use::read;
        if (given.owner)
            list.add(given.owner.get(), how);
        else if (given.foreign != nullptr)
            list.add(given.host, 1, how); // The size behind another library's pointer is unknown.
        else if (is_used_array(use))
            reserve_memory(list, memory_of(given), how);
    }
    list.add(loop.count.get(), data_use::read);
    if (loop.piece) list.add(loop.piece->results.get(), data_use::write);
}

placement::placement(const resolved_loop& loop, device_state& device) : device_(device), claims_(device) {
    outputs_.add(loop, device);
    if (!loop.uses_host_memory && !loop.kernel->has_structure()) return; // Binding moves plain arrays by itself.
    claims_.add(loop);
    arranger layouts(device);
    layouts.add(loop);
    layouts.settle();
    copies_ = staging(loop, device);
}

} // namespace orime::detail
