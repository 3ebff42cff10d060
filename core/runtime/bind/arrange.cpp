#include "core/runtime/bind/arrange.hpp"

#include "core/runtime/memory/storage.hpp"

namespace orime::detail {

void arranger::add(const resolved_loop& work, double repeats) {
    if (work.items == 0) return;
    for (const std::size_t k : work.kernel->used_arrays()) {
        const operand& given = work.operands[k];
        if (given.owner && parameter_of(work, k).element != given.owner->shape().element) continue;
        const array_use& patterns = work.kernel->use_of(k);
        const workload::loop own{&work, device_.traits().kind == device_kind::gpu ? &patterns.on_gpu : &patterns.on_cpu,
                                 repeats * static_cast<double>(work.items)};
        if (given.owner) {
            arrays_[given.owner.get()].loops.push_back(own);
            continue;
        }
        mirror* copy = find_present(work, k, device_);
        if (copy == nullptr || is_row_of_numbers(copy->shape())) continue;
        if (copy->fits(memory_of(given), structure_seen(work, k)))
            mirrors_[copy].loops.push_back(own);
        else
            mirrors_[copy].needs_declared = true;
    }
}

void arranger::share(storage& a, storage& b) {
    if (&a == &b) return;
    std::vector<workload::loop>& both = arrays_[&a].loops;
    both.insert(both.end(), arrays_[&b].loops.begin(), arrays_[&b].loops.end());
    for (workload::loop& next : both) next.iterations /= 2;
    arrays_[&b].loops = both;
}

void arranger::settle() const {
    for (const auto& [contents, coming] : arrays_) contents->settle(device_, coming);
    for (const auto& [copy, coming] : mirrors_) copy->settle(coming);
}

} // namespace orime::detail
