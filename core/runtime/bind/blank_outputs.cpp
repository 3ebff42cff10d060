#include "core/runtime/bind/blank_outputs.hpp"

#include "core/runtime/memory/storage.hpp"
#include "core/runtime/proofs/overwrite.hpp"
#include "core/runtime/proofs/refusals.hpp"

namespace orime::detail {

blank_outputs::~blank_outputs() {
    for (storage* array : unfilled_) array->make_blank();
}

void blank_outputs::add(const resolved_loop& work, device_state& device) {
    if (device.planner().finds_faults()) return;
    for (const std::size_t k : work.kernel->used_arrays()) {
        storage* array = work.operands[k].owner.get();
        const ir::parameter& use = parameter_of(work, k);
        if (array == nullptr || use.read || use.element != nullptr || !array->is_blank()) continue;
        const std::int64_t length = elements_seen(work, k);
        if (to_bits(length * element_bytes(work, k)) != array->bytes()) continue;
        proven_launch* proof = find_proof(work);
        if (proof == nullptr) return;
        const auto [known, is_new] = proof->is_overwritten.try_emplace(k, false);
        if (is_new) {
            const std::optional<index_run> run = find_overwritten(work, k);
            known->second = run && run->size() == length;
        }
        if (known->second) unfilled_.emplace_back(array)->overwritten_on(device);
    }
}

} // namespace orime::detail
