#include "core/runtime/graph/library_copies.hpp"
#include "core/runtime/graph/recording.hpp"
#include "core/runtime/launch/queue_state.hpp"
#include "core/runtime/memory/storage.hpp"
#include "core/runtime/regions/coherence.hpp"
#include "core/runtime/regions/present_range.hpp"

#include <orime/error.hpp>
#include <orime/interop.hpp>

#include <fmt/format.h>

#include <cstdio>

namespace orime {

use_device::use_device(std::shared_ptr<detail::storage> contents, bool writes, const queue& target)
    : where_(target), contents_(std::move(contents)), writes_(writes) {
    detail::require_not_recording("use_device cannot be used");
    if (!contents_ || contents_->bytes() == 0) return;
    const detail::runtime_lock lock;
    const detail::reservation own(contents_.get(), writes ? detail::data_use::write : detail::data_use::read);
    const detail::queue_scope scope = work_on(*where_.device, where_.queue);
    contents_->settle(*where_.device, {.loops = {}, .needs_declared = true});
    place_ = contents_->on_device(*where_.device, writes);
}

use_device::use_device(const detail::host_bytes& memory, const queue& target, detail::source_line source)
    : where_(target), memory_(memory), writes_(!memory.is_const) {
    detail::require_not_recording("use_device cannot be used");
    if (memory.size == 0) return;
    detail::claim_from_other_copies(memory, writes_);
    const detail::runtime_lock lock;
    const detail::reservation own([&](detail::reservation& list) {
        reserve_memory(list, memory, writes_ ? detail::data_use::write : detail::data_use::read);
    });
    detail::claim_memory(memory, where_.device, writes_);
    const detail::queue_scope scope = work_on(*where_.device, where_.queue);
    detail::present_range& range =
        *detail::present_table::of(*where_.device).require_entry(memory, {"use_device", source}).range;
    range.prepare(range.run_of(memory), {.reads = true, .writes = writes_});
    detail::mirror& copy = range.data();
    copy.settle({.loops = {}, .needs_declared = true});
    copy.use();
    if (copy.audit() != nullptr) copy.audit()->note_foreign_use();
    if (writes_) copy.note_written(~detail::field_set());
    place_ = copy.locate(memory).data;
}

// The use is noted again, because the other library's work may lie in a later epoch than the constructor's use.
use_device::~use_device() {
    try {
        const detail::runtime_lock lock;
        const detail::queue_scope scope = work_on(*where_.device, where_.queue);
        if (contents_) contents_->note_use_on(*where_.device, writes_);
        if (const detail::mirror* copy = detail::present_table::of(*where_.device).find(memory_, {"use_device"}))
            copy->use();
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "orime: use_device could not end: %s\n", failure.what());
    }
}

void* use_device::address() const {
    if (!where_.device->traits().has_addresses)
        throw input_error(fmt::format("use_device: the buffers of {} have no address; use .native() and .offset()",
                                      where_.device->name()));
    return place_.buffer == nullptr ? nullptr : detail::address<void>(place_);
}

} // namespace orime
