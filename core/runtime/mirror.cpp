#include "core/runtime/mirror.hpp"

#include "core/runtime/device_state.hpp"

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
    if (device.traits().native && memory.is_const && layout == as_declared) return {device, shape, memory.data};
    // At the same offset within 8 bytes as the original, so that whatever lies in it stays aligned.
    return {device, shape, layout, begin_of(memory) % 8};
}

} // namespace

std::uintptr_t begin_of(const host_bytes& memory) { return reinterpret_cast<std::uintptr_t>(memory.data); }
std::uintptr_t end_of(const host_bytes& memory) { return begin_of(memory) + memory.size; }

mirror::mirror(device_state& device, const host_bytes& memory, const structure& shape)
    : memory_(memory), advisor_(advisor_for(shape, device)),
      copy_(copy_for(device, memory, shape, advisor_ ? advisor_->first_choice({}) : as_declared)) {}

layout_report mirror::report() const {
    return advisor_ ? advisor_->report(layout()) : layout_report{"aos", "a row of numbers has no other layout"};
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
        if (!advisor_->give_up()) throw;
    }
}

mirror::view mirror::locate(const host_bytes& part) const {
    if (layout() == as_declared) return {{copy_.data().buffer, copy_.data().bits + offset_of(part)}, 0};
    return {copy_.data(), static_cast<std::int64_t>(offset_of(part) / slice_bytes())};
}

void mirror::zero() {
    copy_.zero();
    changed_ = all_fields(shape());
}

void mirror::copy(direction way, const host_bytes& part, const field_set& fields) {
    const auto element_bytes = static_cast<std::size_t>(shape().element->size.declared);
    if (offset_of(part) % element_bytes == 0 && part.size % element_bytes == 0)
        return copy_.copy(way, {part.data, part.size}, static_cast<std::int64_t>(offset_of(part) / element_bytes),
                          fields & all_fields(shape()));
    settle({.loops = {}, .needs_declared = true});
    copy_.copy_bytes(way, {part.data, part.size}, offset_of(part));
}

void mirror::copy_out(const host_bytes& part) {
    copy(direction::to_host, part, shape().element->is_record ? changed_ : ~field_set());
}

} // namespace orime::detail
