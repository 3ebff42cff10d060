#include "core/runtime/resolve/resolve.hpp"

#include "core/runtime/device/registry.hpp"
#include "core/runtime/memory/storage.hpp"
#include "core/runtime/resolve/kernel_versions.hpp"
#include "core/runtime/resolve/variables.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

bool is_aliased(const resolved_loop& loop) {
    const std::vector<std::size_t>& arrays = loop.kernel->used_arrays();
    for (const std::size_t a : arrays) {
        if (!parameter_of(loop, a).written) continue;
        const operand& written = loop.operands[a];
        for (const std::size_t b : arrays) {
            if (a == b) continue;
            const operand& other = loop.operands[b];
            // A pointer from another library may be one that use_device gave out, so assume that it overlaps.
            if (written.foreign != nullptr || other.foreign != nullptr) return true;
            if (written.owner ? written.owner == other.owner : overlap(memory_of(written), memory_of(other)))
                return true;
        }
    }
    return false;
}

void refuse_stale_copies(const resolved_loop& loop) {
    for (const auto& [copied, stored] : loop.kernel->stale_copies())
        if (distance_between(loop.operands[copied], loop.operands[stored]))
            throw input_error(describe(loop, copied) +
                              " overlaps another argument, and a record that was taken from it "
                              "by value is read after a store to that; use orime::load");
}

void resolve_operands(resolved_loop& loop) {
    follow_variables(loop);
    refuse_stale_copies(loop);
    loop.aliased = is_aliased(loop);
    loop.uses_host_memory = std::ranges::any_of(loop.kernel->used_arrays(),
                                                [&](std::size_t k) { return memory_of(loop.operands[k]).size > 0; });
}

} // namespace

resolved_loop resolve(loop_request&& request) {
    resolved_loop loop{std::move(request)};
    loop.kernel = &trace_anew(loop);
    resolve_operands(loop);
    count_iterations(loop);
    return loop;
}

void resolve_operands_again(resolved_loop& loop, const loop_request& recorded) {
    for (const std::size_t k : loop.kernel->arrays())
        if (loop.operands[k].owner != recorded.operands[k].owner) loop.operands[k].owner = recorded.operands[k].owner;
    resolve_operands(loop);
}

device_state* device_of(const resolved_loop& loop) {
    if (loop.device != nullptr) return loop.device;
    if (!loop.follows_data) return &default_device();
    for (const operand& given : loop.operands)
        if (given.owner && given.owner->home() != nullptr) return given.owner->home();
    // The host has only the declared layout, and a kernel may have been compiled for another.
    return loop.kernel->has_structure() ? &default_device() : nullptr;
}

} // namespace orime::detail
