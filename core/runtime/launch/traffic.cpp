#include "core/runtime/launch/traffic.hpp"

#include "core/ir/fields.hpp"

namespace orime::detail {

double estimate_bytes(const resolved_loop& work) {
    const traced_kernel& kernel = *work.kernel;
    std::vector<std::array<field_set, 2>> fields(kernel.body().parameters.size());
    std::vector<std::array<double, 2>> accesses(fields.size());
    for (const ir::statement& next : kernel.body().statements) {
        for (const bool writes : {false, true}) {
            if (!ir::accesses_array(next.op) || next.op == (writes ? opcode::load : opcode::store)) continue;
            fields[next.immediate][writes] |= ir::fields_of(kernel.body(), next);
            ++accesses[next.immediate][writes];
        }
    }

    const auto items = static_cast<double>(work.items);
    double bytes = kernel.is_scan() ? items * static_cast<double>(ir::size_of(kernel.scanned_type())) : 0;
    for (std::size_t k = 0; k < work.operands.size(); ++k) {
        const ir::parameter& use = parameter_of(work, k);
        if (!is_used_array(use)) continue;
        const auto elements = static_cast<double>(elements_seen(work, k));
        const std::size_t array = k + static_cast<std::size_t>(kernel.first_argument());
        for (const bool writes : {false, true}) {
            const double reached =
                kernel.has_inner_loops() ? elements : std::min(elements, items * accesses[array][writes]);
            for (const std::size_t field : field_indices(fields[array][writes]))
                bytes += reached *
                         static_cast<double>(ir::size_of(use.element ? use.element->fields[field].type : use.type));
        }
    }
    return bytes;
}

} // namespace orime::detail
