#include "core/runtime/bind/partials.hpp"

#include "core/runtime/memory/storage.hpp"

namespace orime::detail {

void append_partials(device_state& device, bound_loop& reduction, std::int64_t leaves, storage* piece_results,
                     plan& result) {
    const auto column_bytes = static_cast<std::size_t>(leaves * tree::partial_bytes);
    const auto parts = static_cast<std::size_t>(reduction.kernel->result_count());
    const kernel_arg first = piece_results != nullptr
                                 ? piece_results->overwritten_on(device)
                                 : result.scratch.emplace_back(device.allocate(parts * column_bytes)).at(0);
    for (std::size_t part = 0; part < parts; ++part)
        reduction.args.push_back({first.buffer, first.bits + part * column_bytes});
}

} // namespace orime::detail
