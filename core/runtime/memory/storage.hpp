// Holds the memory behind an array or a scalar: a copy on the host, a copy on one device, and which fields are current
// in each. In the declared layout, a device that shares the host's memory uses the host's copy.
#pragma once

#include "core/runtime/memory/device_copy.hpp"
#include "core/runtime/memory/layout_advisor.hpp"
#include "core/runtime/process/page_guard.hpp"
#include "core/support/host_memory.hpp"

#include <orime/detail/share.hpp>

#include <optional>

namespace orime::detail {

class storage {
public:
    /// `lends` is true for an array, which hands out spans of its host memory that the program may keep for too long.
    explicit storage(const structure& shape, data_label label, bool lends = false);

    /// A storage stays with its array variable, because graphs and stored loops refer to it. So a move takes the
    /// contents to the target's storage, and leaves a note of where they went. Either may be null.
    static void move(std::shared_ptr<storage>& source, std::shared_ptr<storage>& target);
    /// Exchanges the contents. A name stays with its variable.
    static void swap(storage& a, storage& b);
    /// Returns whether it has ever been the source or the target of a move.
    [[nodiscard]] bool has_been_moved() const { return has_been_moved_; }
    /// Returns the storage that has the contents now.
    static std::shared_ptr<storage> holder_of(const std::shared_ptr<storage>& known) {
        return known->moved_to_ ? holder_of(known->moved_to_) : known;
    }

    [[nodiscard]] const structure& shape() const { return shape_; }
    data_label& label() { return label_; }
    /// In the declared layout, both copies have room for this many 64-bit words.
    [[nodiscard]] std::size_t words() const { return (bytes_ + 7) / 8; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    /// Returns the device that used it last, or null.
    [[nodiscard]] device_state* home() const { return home_; }
    /// Returns its layout on that device.
    [[nodiscard]] arrangement layout() const;
    [[nodiscard]] layout_report report() const;

    /// Returns whether the contents are zeros that have not been stored anywhere yet.
    [[nodiscard]] bool is_blank() const { return on_device_.none() && on_host_.none(); }
    void make_blank() { on_device_ = on_host_ = {}; }

    [[nodiscard]] bool is_current_on_host() const { return on_host_ == all_ || is_blank(); }

    void* on_host(bool will_write);
    /// Makes `device` its home, in the layout that suits what is coming. Only this changes the layout.
    void settle(device_state& device, const workload& coming);
    kernel_arg on_device(device_state& device, const field_set& touched, const field_set& written);
    kernel_arg on_device(device_state& device, bool will_write);
    /// Returns the buffer for an operation that sets every byte, so the old contents are not copied.
    kernel_arg overwritten_on(device_state& device);
    /// Notes that the current queue has been given more work on the buffer, for example by another library.
    void note_use_on(const device_state& device, bool writes) const;

    bool is_scratch = false;                  ///< Nothing reads it before it is written, so a device need not zero it.
    std::shared_ptr<const array_block> block; ///< Only a distributed array has one.
    /// A loop over ranks has written these fields since the halo was last filled.
    field_set stale_in_halo;

private:
    [[nodiscard]] bool has_copy_on(const device_state* device) const { return copy_ && &copy_->device() == device; }
    [[nodiscard]] std::span<std::byte> host_bytes();
    void guard_host();
    void lift_guard();
    void bring_to_host(device_state* helper = nullptr);
    void copy(direction way, const field_set& fields);
    void move_to(device_state& device, const arrangement& wanted);

    structure shape_;
    data_label label_;
    std::size_t bytes_;
    field_set all_;
    std::shared_ptr<void> host_;
    std::shared_ptr<page_guard> guard_; ///< It keeps the memory that it watches alive.
    bool is_guardable_;
    bool is_lent_ = false;
    std::optional<device_copy> copy_;
    device_state* home_ = nullptr;
    std::unique_ptr<layout_advisor> advisor_; ///< A structured array has one for its home device.
    field_set on_host_;
    field_set on_device_;
    std::shared_ptr<storage> moved_to_;
    bool has_been_moved_ = false;
    bool host_is_visiting_ = true; ///< No loop has used it since the host did.
};

} // namespace orime::detail
