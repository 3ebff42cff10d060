// Shares device memory with other libraries, in both directions.
#pragma once

#include <orime/array.hpp>
#include <orime/data_region.hpp>

namespace orime {

/// Lends data to work that another library puts on the queue. Loops that follow see what that work wrote.
/// The data is in its declared layout, and stays in place until Orime next uses it.
class [[nodiscard]] use_device {
public:
    template <class T, class Layout, int Rank>
    use_device(array<T, Layout, Rank>& data, const queue& target)
        : use_device(detail::access::storage_of(data), true, target) {}
    /// The other library must only read it.
    template <class T, class Layout, int Rank>
    use_device(const array<T, Layout, Rank>& data, const queue& target)
        : use_device(detail::access::storage_of(data), false, target) {}
    /// Throws input_error unless the memory is in a data region on the queue's device.
    template <detail::host_memory Memory>
    use_device(Memory&& memory, const queue& target, detail::source_line source = detail::source_line())
        : use_device(detail::bytes_of(memory), target, source) {}

    use_device(const use_device&) = delete;
    use_device& operator=(const use_device&) = delete;
    ~use_device();

    /// The address on the device. Throws input_error on OpenCL, whose buffers have none.
    template <class T>
    [[nodiscard]] T* pointer() const {
        return static_cast<T*>(address());
    }
    /// The buffer: on OpenCL a cl_mem, and elsewhere its address.
    [[nodiscard]] void* native() const { return place_.buffer; }
    /// Where the data starts in that buffer, in bytes.
    [[nodiscard]] std::size_t offset() const { return place_.bits; }

private:
    use_device(std::shared_ptr<detail::storage> contents, bool writes, const queue& target);
    use_device(const detail::host_bytes& memory, const queue& target, detail::source_line source);
    [[nodiscard]] void* address() const;

    detail::site where_;
    std::shared_ptr<detail::storage> contents_;
    detail::host_bytes memory_ = {};
    bool writes_;
    detail::slot place_;
};

/// Device memory that another library owns, as a loop's argument. Loops on it do not wait.
template <class T>
    requires detail::element<std::remove_const_t<T>>
class device_span {
public:
    device_span(T* pointer, std::size_t size, const device& owner)
        : memory_{size * sizeof(T), const_cast<std::remove_const_t<T>*>(pointer), {}, detail::access::state(owner)} {}
    /// For what use_device::native() gives, such as a cl_mem of the context that the device's queues have.
    device_span(void* buffer, std::size_t size, const device& owner)
        : device_span(static_cast<T*>(buffer), size, owner) {}

    [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(memory_.bits / sizeof(T)); }

private:
    friend struct detail::access;

    detail::operand memory_;
};

} // namespace orime
