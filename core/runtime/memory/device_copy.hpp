// Holds one device's copy of an array in some layout, and converts it to and from the host's copy.
#pragma once

#include "core/runtime/device/device_state.hpp"

#include <orime/data_region.hpp>

namespace orime::detail {

class device_copy {
public:
    /// The contents are undefined. In the declared layout, they start `lead` bytes into their buffer.
    device_copy(device_state& device, const structure& shape, const arrangement& layout, std::size_t lead = 0);
    /// Wraps the host's memory itself, for a device that shares it.
    device_copy(device_state& device, const structure& shape, std::byte* host);

    [[nodiscard]] device_state& device() const { return *device_; }
    [[nodiscard]] const structure& shape() const { return shape_; }
    [[nodiscard]] const arrangement& layout() const { return layout_; }
    [[nodiscard]] kernel_arg data() const { return data_; }

    /// Orders the current queue after earlier uses. The owner calls it before any member below except rearrange.
    void use(access_mode mode) const { block_.use(mode); }
    void zero() const;
    /// Copies these fields of the elements that `host` holds, the first of which is at position `first`.
    void copy(direction way, std::span<std::byte> host, std::int64_t first, const field_set& fields) const;
    /// Copies between a section of the host's memory and a section of this copy, which have the same extents.
    void copy_section(direction way, const array_slice& host, const array_slice& own) const;
    /// Copies raw bytes, which requires the declared layout.
    void copy_bytes(direction way, std::span<std::byte> host, std::size_t offset) const;
    /// Converts these fields to another layout, and drops the others. If it throws, nothing has changed.
    void rearrange(const arrangement& layout, const field_set& fields);

private:
    [[nodiscard]] array_slice from(std::int64_t first) const { return {shape_, layout_, data_, first}; }
    void convert_across(direction way, const conversion& host_to_device, const field_set& fields) const;
    void copy_in_pieces(direction way, const conversion& host_to_device, const field_set& fields) const;

    device_state* device_;
    structure shape_;
    arrangement layout_;
    std::size_t lead_ = 0;
    std::size_t bytes_ = 0;
    device_block block_;
    kernel_arg data_;
};

} // namespace orime::detail
