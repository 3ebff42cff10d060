/// \file
/// Work that runs beside other work on one device, and host memory that can be copied meanwhile.
#pragma once

#include <orime/detail/loop_request.hpp>

#include <limits>
#include <new>

namespace orime {

/// A sequence of work on one device, like a CUDA stream. Its work runs in order, and beside that of other queues.
///
/// Give it to loop_builder::on(), a data_region or an update. Orime orders the uses of arrays, scalars and memory in
/// regions between queues. Copies of a queue share it, and the destructor of the last one waits for it.
class queue {
public:
    /// Makes a new queue on `target`, or on the default device.
    explicit queue(const device& target = {});

    /// Blocks the calling thread until the queue's work so far has finished.
    /// \throws input_error inside record().
    void wait() const;
    /// Makes this queue's later work wait for what `other` has been given so far. Between two devices, the host waits.
    /// \throws input_error inside record().
    void wait_for(const queue& other) const;

    /// Returns the backend's queue: a `CUstream`, which is also a `cudaStream_t`; a `hipStream_t`; a
    /// `cl_command_queue`; or null on OpenMP.
    [[nodiscard]] void* native() const;

private:
    friend struct detail::access;

    std::shared_ptr<detail::queue_state> state_;
};

namespace detail {

/// A device and one of its queues. A null queue stands for the device's default queue.
struct site {
    site() = default;
    site(const orime::device& target) : device(access::state(target)) {}
    site(const orime::queue& target);

    device_state* device = nullptr;
    std::shared_ptr<queue_state> queue;
};

template <class T>
concept device_or_queue = std::same_as<T, device> || std::same_as<T, queue>;

void* allocate_pinned(device_state& device, std::size_t bytes);
void release_pinned(device_state& device, void* memory) noexcept;

} // namespace detail

/// An allocator of page-locked memory, which a device can copy while the host goes on.
///
/// A call that copies such memory on an orime::queue returns before the copy is made. Wait for that queue before the
/// host or another queue uses the memory.
/// \code
/// std::vector<float, orime::pinned_allocator<float>> pinned(n);
/// const orime::queue q;
/// orime::loop(n).on(q).with(pinned).run([](auto i, auto v) { v[i] = 1; });
/// q.wait();
/// \endcode
template <class T>
class pinned_allocator {
    static_assert(alignof(T) <= 64, "pinned memory is aligned to 64 bytes");

public:
    ///@{
    /// Standard containers need these. The allocator goes with its memory in a move or a swap.
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;
    ///@}

    /// Allocates for the default device.
    pinned_allocator() = default;
    /// Allocates for `target`.
    explicit pinned_allocator(const device& target) : device_(target) {}
    /// Allocates for the same device as `other`.
    template <class U>
    pinned_allocator(const pinned_allocator<U>& other) : device_(other.device_) {}

    /// Allocates room for `count` elements.
    /// \throws device_error if there is no room.
    [[nodiscard]] T* allocate(std::size_t count) {
        if (count > std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T)) throw std::bad_array_new_length();
        return static_cast<T*>(detail::allocate_pinned(*detail::access::state(device_), count * sizeof(T)));
    }
    /// Frees the memory, after waiting for the device, which may still be copying it.
    void deallocate(T* memory, std::size_t /*count*/) noexcept {
        detail::release_pinned(*detail::access::state(device_), memory);
    }

    /// Two allocators are equal if they allocate for the same device.
    friend bool operator==(const pinned_allocator&, const pinned_allocator&) = default;

private:
    template <class>
    friend class pinned_allocator;

    device device_;
};

} // namespace orime
