// One device's copy of an array, in some layout, and the transfers that convert to and from the host's.
// Callers hold the runtime's lock.
#pragma once

#include "core/layout/host_conversion.hpp"
#include "core/runtime/device_block.hpp"

#include <orime/data_region.hpp>

namespace orime::detail {

enum class direction { to_device, to_host };

class device_copy {
public:
    /// The contents are undefined. In the declared layout, they start `lead` bytes into their buffer.
    device_copy(device_state& device, const structure& shape, const arrangement& layout, std::size_t lead = 0);
    /// The host's memory itself, for a native device.
    device_copy(device_state& device, const structure& shape, std::byte* host);

    [[nodiscard]] device_state& device() const { return *device_; }
    [[nodiscard]] const structure& shape() const { return shape_; }
    [[nodiscard]] const arrangement& layout() const { return layout_; }
    [[nodiscard]] slot data() const { return data_; }

    /// Orders the current queue after others. The owner calls it before anything below, but for rearrange.
    void use(access_mode mode) const { block_.use(mode); }
    void zero() const;
    /// Copies these fields of the elements that `host` holds, the first of which is at position `first`.
    void copy(direction way, std::span<std::byte> host, std::int64_t first, const field_set& fields) const;
    /// Copies between sections of the same extents: one of the host's memory, and one of this.
    void copy_section(direction way, const placed_elements& host, const placed_elements& own) const;
    /// In the declared layout, any bytes can be copied.
    void copy_bytes(direction way, std::span<std::byte> host, std::size_t offset) const;
    /// Keeps these fields. If it throws, nothing has changed.
    void rearrange(const arrangement& layout, const field_set& fields);

private:
    [[nodiscard]] placed_elements from(std::int64_t first) const { return {shape_, layout_, data_, first}; }
    void convert_across(direction way, const conversion& host_to_device, const field_set& fields) const;
    void copy_in_pieces(direction way, const conversion& host_to_device, const field_set& fields) const;

    device_state* device_;
    structure shape_;
    arrangement layout_;
    std::size_t lead_ = 0;
    std::size_t bytes_ = 0;
    device_block block_;
    slot data_;
};

} // namespace orime::detail
