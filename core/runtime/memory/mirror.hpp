// Pairs a range of the user's memory with its copy on one device.
#pragma once

#include "core/runtime/memory/device_copy.hpp"
#include "core/runtime/memory/host_bytes.hpp"
#include "core/runtime/memory/layout_advisor.hpp"
#include "core/runtime/memory/region_audit.hpp"

#include <optional>

namespace orime::detail {

class mirror {
public:
    /// On a CPU device, const memory in the declared layout is used in place.
    /// A `transient` copy serves one loop.
    mirror(device_state& device, const host_bytes& memory, const structure& shape, data_label label,
           bool transient = false);

    [[nodiscard]] const data_label& label() const { return label_; }
    [[nodiscard]] const host_bytes& memory() const { return memory_; }
    [[nodiscard]] const structure& shape() const { return copy_.shape(); }
    [[nodiscard]] std::size_t element_bytes() const { return to_bits(shape().element->size.declared); }
    [[nodiscard]] device_state& device() const { return copy_.device(); }
    [[nodiscard]] const arrangement& layout() const { return copy_.layout(); }
    [[nodiscard]] layout_report report() const;

    void start_audit(clause_kind opened_by) { audit_ = std::make_unique<region_audit>(memory_, opened_by); }
    /// Returns null except in a data region on the check device.
    [[nodiscard]] region_audit* audit() const { return audit_.get(); }

    /// Returns whether `part`, viewed as `seen`, is a run of slices along dimension 0, which works under every layout.
    [[nodiscard]] bool fits(const host_bytes& part, const structure& seen) const;
    void settle(const workload& coming);

    struct view {
        kernel_arg data;
        std::int64_t first; ///< The part starts at this index of dimension 0.
    };
    /// Finds `part` in the copy. It must satisfy fits(), unless the layout is the declared one.
    [[nodiscard]] view locate(const host_bytes& part) const;

    void note_written(const field_set& fields) { changed_ |= fields & all_fields(shape()); }
    [[nodiscard]] const field_set& written_fields() const { return changed_; }
    /// Notes a use. It is shared on an orime::queue, since those may work on different parts, and exclusive on queue 0.
    void use() const;
    void claim() const { copy_.use(access_mode::exclusive); }
    void zero();
    void copy(direction way, const host_bytes& part, const field_set& fields = ~field_set());
    void copy(direction way, const data_item& item);
    /// Downloads whole elements to `target` instead of their own address, and waits until they are there.
    void fetch(const host_bytes& part, std::byte* target, const field_set& fields);
    /// Returns whether a transfer_watch sees every piece of a copy of these fields.
    [[nodiscard]] bool is_copied_in_pieces(direction way, const field_set& fields) const;

private:
    void copy_unwatched(direction way, const host_bytes& part, const field_set& fields);
    void copy_section(direction way, const data_item& item);
    [[nodiscard]] std::size_t offset_of(const host_bytes& part) const { return begin_of(part) - begin_of(memory_); }
    [[nodiscard]] std::size_t slice_bytes() const {
        return memory_.size / static_cast<std::size_t>(shape().extents[0]);
    }

    host_bytes memory_;
    data_label label_;
    bool transient_;
    std::optional<layout_advisor> advisor_; ///< Only a structured array has one.
    device_copy copy_;
    field_set changed_;
    std::unique_ptr<region_audit> audit_;
};

} // namespace orime::detail
