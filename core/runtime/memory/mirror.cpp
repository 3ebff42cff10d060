#include "core/runtime/memory/mirror.hpp"

#include "core/runtime/watch/events.hpp"

#include <orime/error.hpp>

#include <algorithm>

namespace orime::detail {
namespace {

std::optional<layout_advisor> advisor_for(const structure& shape, const device_state& device) {
    if (is_row_of_numbers(shape)) return {};
    return layout_advisor(shape, device.traits().kind);
}

device_copy copy_for(device_state& device, const host_bytes& memory, const structure& shape,
                     const arrangement& layout) {
    if (device.traits().shares_host_memory && memory.is_const && layout == as_declared)
        return {device, shape, memory.data};
    // The copy keeps the original's offset within 16 bytes, so that whatever lies in it stays aligned.
    return {device, shape, layout, begin_of(memory) % max_load_bytes};
}

} // namespace

mirror::mirror(device_state& device, const host_bytes& memory, const structure& shape, data_label label, bool transient)
    : memory_(memory), label_(std::move(label)), transient_(transient), advisor_(advisor_for(shape, device)),
      copy_(copy_for(device, memory, shape, advisor_ ? advisor_->first_choice({}) : as_declared)) {}

layout_report mirror::report() const {
    return advisor_ ? advisor_->report(layout())
                    : layout_report{"aos", "numbers, and structs without ORIME_RECORD, have no other layout"};
}

bool mirror::fits(const host_bytes& part, const structure& seen) const {
    return seen.element == shape().element &&
           std::ranges::equal(extents_in(seen).subspan(1), extents_in(shape()).subspan(1)) &&
           offset_of(part) % slice_bytes() == 0;
}

void mirror::settle(const workload& coming) {
    if (!advisor_) return;
    try {
        const arrangement wanted = advisor_->next_choice(layout(), coming);
        if (wanted != layout()) copy_.rearrange(wanted, all_fields(shape()));
    } catch (const device_error&) {
        if (coming.needs_declared || !advisor_->give_up()) throw;
    }
}

mirror::view mirror::locate(const host_bytes& part) const {
    if (layout() == as_declared) return {{copy_.data().buffer, copy_.data().bits + offset_of(part)}, 0};
    return {copy_.data(), static_cast<std::int64_t>(offset_of(part) / slice_bytes())};
}

void mirror::use() const {
    copy_.use(copy_.device().queues().current() == 0 ? access_mode::exclusive : access_mode::shared);
}

void mirror::zero() {
    claim();
    copy_.zero();
}

void mirror::copy(direction way, const host_bytes& part, const field_set& fields) {
    use();
    watch::copying(
        copy_.device(), way, label_, [&] { copy_unwatched(way, part, fields); }, transient_ ? &memory_ : nullptr);
    if (audit_) audit_->note_copy(way, part);
}

void mirror::copy(direction way, const data_item& item) {
    if (!item.section) return copy(way, item.memory);
    use();
    watch::copying(copy_.device(), way, label_, [&] { copy_section(way, item); });
    if (audit_) for_each_row(item, [&](const host_bytes& row) { audit_->note_copy(way, row); });
}

void mirror::copy_unwatched(direction way, const host_bytes& part, const field_set& fields) {
    if (offset_of(part) % element_bytes() == 0 && part.size % element_bytes() == 0)
        return copy_.copy(way, {part.data, part.size}, static_cast<std::int64_t>(offset_of(part) / element_bytes()),
                          fields & all_fields(shape()));
    settle({.loops = {}, .needs_declared = true});
    copy_.copy_bytes(way, {part.data, part.size}, offset_of(part));
}

void mirror::copy_section(direction way, const data_item& item) {
    const box& part = *item.section;
    const std::int64_t count = count_elements({item.shape.element, item.shape.rank, part.extents});
    if (count == 0) return;
    element_index last = part.origin;
    for (std::size_t d = 0; d < extents_in(item.shape).size(); ++d) last[d] += part.extents[d] - 1;
    const std::int64_t first_byte = detail::offset_of(as_declared, item.shape, part.origin, 0);
    const std::int64_t bytes = count * item.shape.element->size.declared;
    if (detail::offset_of(as_declared, item.shape, last, 0) + item.shape.element->size.declared == first_byte + bytes)
        return copy_unwatched(way, {item.memory.data + first_byte, static_cast<std::size_t>(bytes), false},
                              ~field_set());

    if (!fits(item.memory, item.shape)) settle({.loops = {}, .needs_declared = true});
    const view found = locate(item.memory);
    array_slice own{layout() == as_declared ? item.shape : shape(), layout(), found.data, 0, part};
    own.section->origin[0] += found.first;
    copy_.copy_section(way, {item.shape, as_declared, {item.memory.data}, 0, part}, own);
}

void mirror::fetch(const host_bytes& part, std::byte* target, const field_set& fields) {
    use();
    watch::copying(device(), direction::to_host, label_, [&] {
        copy_.copy(direction::to_host, {target, part.size},
                   static_cast<std::int64_t>(offset_of(part) / element_bytes()), fields & all_fields(shape()));
    });
    device().wait();
    if (audit_) audit_->note_fetch();
}

bool mirror::is_copied_in_pieces(direction way, const field_set& fields) const {
    if (way == direction::to_host && layout() != as_declared) return false; // The host may have to unpack it.
    if ((fields & all_fields(shape())) != all_fields(shape())) return false;
    const host_side side = device().side_of(memory_.data, memory_.size);
    return side == host_side::pinned ? device().traits().uses_driver
                                     : side == host_side::pageable && device().traits().stages_pageable;
}

} // namespace orime::detail
