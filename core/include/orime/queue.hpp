// Work that runs beside other work on one device, and host memory that can be copied meanwhile.
#pragma once

#include <orime/detail/step.hpp>

#include <limits>
#include <new>

namespace orime {

/// Runs what it is given in order. A handle: copies share the queue, and the last one waits for it.
class queue {
public:
    explicit queue(const device& target = {});

    void wait() const;
    /// What this queue is given from now on waits for what `other` has been given so far.
    void wait_for(const queue& other) const;

    /// A CUstream, which is also a cudaStream_t; a cl_command_queue; or null on OpenMP.
    [[nodiscard]] void* native() const;

private:
    friend struct detail::access;

    std::shared_ptr<detail::queue_state> state_;
};

namespace detail {

/// A device, and one of its queues or, if that is null, its own.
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

/// Host memory that one device copies while the host goes on, as in std::vector<float, pinned_allocator<float>>.
template <class T>
class pinned_allocator {
    static_assert(alignof(T) <= 64, "pinned memory is aligned to 64 bytes");

public:
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    pinned_allocator() = default;
    explicit pinned_allocator(const device& target) : device_(target) {}
    template <class U>
    pinned_allocator(const pinned_allocator<U>& other) : device_(other.device_) {}

    /// Throws device_error if there is no room.
    [[nodiscard]] T* allocate(std::size_t count) {
        if (count > std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T)) throw std::bad_array_new_length();
        return static_cast<T*>(detail::allocate_pinned(*detail::access::state(device_), count * sizeof(T)));
    }
    /// Waits for the device, which may still be copying.
    void deallocate(T* memory, std::size_t /*count*/) noexcept {
        detail::release_pinned(*detail::access::state(device_), memory);
    }

    friend bool operator==(const pinned_allocator&, const pinned_allocator&) = default;

private:
    template <class>
    friend class pinned_allocator;

    device device_;
};

} // namespace orime
